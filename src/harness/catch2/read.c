/* Reads Catch2's console reporter. A result is a mean, named "TEST CASE/SECTION/BENCHMARK". */
#include <ctype.h>
#include <string.h>

#include "harness/catch2/read.h"

typedef struct {
    bg_text xml; /* the text from the root element on, if the reporter is XML */
    size_t xml_line;

    bg_strings paragraph; /* the lines since the last rule of dashes */
    bg_strings heading;   /* the lines between the last two rules */
    const char *test;     /* the current test's name, with its sections */
    bool test_failed, has_totals;
    size_t name_width;   /* the width of the names' column, or 0 outside a table */
    bool has_analysis;   /* Each mean is on the line after its name. */
    const char *pending; /* the benchmark whose mean is to come, or NULL */
} catch2_state;

static char *find_root(char *line)
{
    char *root = strstr(line, "<Catch2TestRun");
    return root ? root : strstr(line, "<Catch name="); /* Catch2 2 calls it this. */
}

static bool is_table_heading(const char *line)
{
    return bg_after(line, "benchmark name ") && strstr(line, " samples ") &&
           strstr(line, " iterations ");
}

static bool detect_line(char *line)
{
    return find_root(line) || is_table_heading(line);
}

static bool is_rule(const char *line, const char *character)
{
    /* Catch2's rules are 79 columns by default, so a short one is a benchmark's own. */
    enum { SHORTEST = 40 };
    return strlen(line) >= SHORTEST && !line[strspn(line, character)];
}

/* Catch2 wraps at blanks and around punctuation, so this can only guess where a blank was. */
static void add_wrapped(bg_text *text, const char *line)
{
    bool joins = !text->size || strchr(".-/", text->data[text->size - 1]) || strchr("(<", *line);
    bg_text_addf(text, "%s%s", joins ? "" : " ", line);
}

/* Each section starts a line that is indented by two. */
static void read_test_name(bg_import *import)
{
    catch2_state *state = import->state;
    bg_text name = {.arena = import->scratch};
    BG_EACH(const char *, line, state->heading) {
        if (name.size && strspn(*line, " ") == 2)
            bg_text_addf(&name, "/%s", *line + 2);
        else
            add_wrapped(&name, bg_skip_blanks(*line));
    }
    state->test = name.data;
    state->test_failed = false;
    state->name_width = 0;
}

static bool is_time(const char *figure, const char *unit)
{
    return isdigit((unsigned char)*figure) && bg_time_in(unit).scale > 0;
}

static bg_strings words_of(bg_arena *arena, const char *text)
{
    bg_strings words = {0};
    char *rest = bg_copy(arena, text);
    for (const char *word; *(word = bg_next_word(&rest));)
        BG_PUSH(arena, &words, word);
    return words;
}

/* The name may have started on earlier lines. Whatever the benchmark printed follows its column. */
static const char *read_name(bg_import *import)
{
    catch2_state *state = import->state;
    bg_text name = {.arena = import->scratch};
    if (state->test)
        bg_text_addf(&name, "%s/", state->test);
    BG_EACH(const char *, line, state->paragraph) {
        size_t size = strnlen(*line, state->name_width);
        const char *part = bg_trim(bg_copy_bytes(import->scratch, *line, size));
        if (*part)
            add_wrapped(&name, part);
        if (strlen(*line) > size)
            break;
    }
    state->paragraph.count = 0;
    return bg_text_string(&name);
}

static void read_row(bg_import *import, const char *line)
{
    catch2_state *state = import->state;
    const char *columns = line + strnlen(line, state->name_width);
    const char *failure = strstr(line, "Benchmark failed (");
    bg_strings words = words_of(import->scratch, columns);
    const char *const *word = words.items;
    if (failure) {
        const char *name = state->pending ? state->pending : read_name(import);
        bg_mark_failed(import, bg_add_measurement(import, name), failure);
        state->test_failed = true;
        state->pending = NULL;
    } else if (words.count >= 2 && bg_is_digits(word[0]) && bg_is_digits(word[1])) {
        state->pending = read_name(import);
        word += 2;
        words.count = state->has_analysis ? 0 : words.count - 2;
    }
    if (state->pending && words.count >= 2 && is_time(word[0], word[1])) {
        bg_set_printed(import, bg_add_measurement(import, state->pending), bg_time_in(word[1]),
                       word[0]);
        state->pending = NULL;
    }
}

static void read_console_line(bg_import *import, char *line)
{
    catch2_state *state = import->state;
    if (is_rule(line, "-")) {
        state->heading = state->paragraph;
        state->paragraph = (bg_strings){0};
    } else if (is_rule(line, ".")) {
        read_test_name(import);
    } else if (is_rule(line, "=")) {
        state->has_totals = true;
        state->name_width = 0;
    } else if (is_table_heading(line)) {
        state->name_width = (size_t)(strstr(line, " samples ") - line);
        state->has_analysis = !bg_ends_with(line, " mean");
    } else if (bg_ends_with(line, ": FAILED:") && state->test) {
        if (!state->test_failed)
            bg_mark_failed(import, bg_add_measurement(import, state->test), BG_CATCH2_FAILURE);
        state->test_failed = true;
        state->pending = NULL;
    } else if (!*line) {
        state->paragraph.count = 0;
    } else {
        BG_PUSH(import->scratch, &state->paragraph, line);
        if (state->name_width)
            read_row(import, line);
    }
}

static void read_line(bg_import *import, char *line, bool unfinished)
{
    catch2_state *state = import->state;
    char *root = find_root(line);
    if (root && state->xml.size)
        bg_read_catch2_xml(import, bg_text_bytes(&state->xml), state->xml_line);
    if (root) {
        state->xml = (bg_text){.arena = import->scratch};
        state->xml_line = import->parser->line;
    }
    if (root || state->xml.size)
        bg_text_addf(&state->xml, "%s\n", root ? root : line);
    else if (unfinished && state->name_width)
        bg_mark_cut_off(import);
    else
        read_console_line(import, line);
}

static void finish(bg_import *import)
{
    const catch2_state *state = import->state;
    /* Before its first row, Catch2 fills hundreds of MiB to find out how fine its clock is. */
    import->run->announces_rows = true;
    if (state->xml.size)
        bg_read_catch2_xml(import, bg_text_bytes(&state->xml), state->xml_line);
    else if (state->pending)
        bg_mark_cut_off(import);
    else if (!state->has_totals)
        bg_warn_maybe_cut_off(import, "count of tests");
}

const bg_result_reader bg_catch2_reader = {
    .advice = "run the program with -r xml, and with the tag of any hidden benchmarks, such as "
              "'[!benchmark]'",
    .marker = "Randomness seeded to: ",
    .state_size = sizeof(catch2_state),
    .detect_line = detect_line,
    .read_line = read_line,
    .finish = finish,
};
