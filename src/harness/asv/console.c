/* Reads what `asv run` prints: "[50.00%] ··· NAME 11.1±0.01μs", or "ok" and a table. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "core/util/unicode.h"
#include "harness/asv/read.h"

#define DOT "\u00b7"
#define PLUS_MINUS "\u00b1"

typedef struct {
    const char *name; /* the benchmark whose table is to come or is being read, or NULL */
    bg_strings table; /* the table's lines so far */
    size_t rules;     /* the number of those lines that are rules of "=" */
} asv_state;

/* Returns what follows the percentage and a mark, or NULL. asv has other marks for ASCII. */
static char *after_progress(char *line, const char *mark, const char *ascii_mark)
{
    char *rest = *line == '[' ? line + 1 + strspn(line + 1, " 0123456789.") : line;
    const char *start = bg_after(rest, mark);
    start = start ? start : bg_after(rest, ascii_mark);
    return start ? line + (start - line) : NULL;
}

static char *message_in(char *line)
{
    return after_progress(line, "%] " DOT DOT DOT " ", "%] --- ");
}

static bool detect_line(char *line)
{
    return message_in(line) != NULL;
}

/* The text is a figure such as "11.1±0.01μs" or "2.42k", or "failed", or "n/a" if skipped. */
static void add_value(bg_import *import, const char *name, bg_strings parameters, const char *text)
{
    static const char digits[] = "0123456789.e+-", sizes[] = "kMGT";
    if (bg_equal(text, "n/a"))
        return;
    bg_measurement *measurement = bg_add_asv_result(import, name, parameters);
    const char *figure = bg_copy_bytes(import->scratch, text, strspn(text, digits));
    const char *unit = text + strlen(figure), *error = bg_after(unit, PLUS_MINUS);
    unit = error ? error + strspn(error, digits) : unit;
    const char *size = *unit ? strchr(sizes, *unit) : NULL;
    bg_input_metric input = *unit && !size ? bg_time_in(unit) : bg_asv_metric(name, false);
    input.scale *= size ? pow(1000, (double)(size - sizes + 1)) : 1;

    if (bg_equal(text, "failed"))
        bg_mark_failed(import, measurement, BG_ASV_FAILURE);
    else if (!*figure)
        bg_mark_failed(import, measurement, "its value is not a number");
    else if (*unit)
        bg_set_printed(import, measurement, input, figure);
    else
        bg_set_summary(import, measurement, input, bg_parse_decimal(figure));
}

/* Cuts a line where the rule above it has its gaps. Columns count characters, not bytes. */
static bg_strings cells_under(bg_arena *arena, const char *rule, const char *line)
{
    bg_strings cells = {0};
    const char *start = NULL;
    for (bool more = true; more;) {
        more = *rule != '\0';
        bool in_cell = more && bg_utf8_next(&rule) == '=';
        if (start && !in_cell)
            BG_PUSH(arena, &cells, bg_trim(bg_copy_bytes(arena, start, (size_t)(line - start))));
        start = !in_cell ? NULL : start ? start : line;
        if (*line)
            bg_utf8_next(&line);
    }
    return cells;
}

/*
 * Each row starts with parameters. The others are spread over the columns if the table has a line
 * of "--" at its top; the gap in the dashes below that shows where those begin.
 */
static void read_table(bg_import *import, const char *name, bg_strings lines, bool is_spread)
{
    bg_arena *scratch = import->scratch;
    size_t first_row = is_spread ? 5 : 3;
    if (lines.count <= first_row)
        return;
    const char *rule = lines.items[0], *dashes = bg_skip_blanks(lines.items[2]);
    bg_strings headings = cells_under(scratch, rule, lines.items[first_row - 2]);
    size_t leading = headings.count - 1;
    if (is_spread) {
        const char *start = strchr(rule, '=');
        size_t width = strnlen(start, strcspn(dashes, " "));
        leading = bg_split(scratch, bg_copy_bytes(scratch, start, width), ' ').count;
    }
    for (size_t row = first_row; row + 1 < lines.count; row++) {
        bg_strings cells = cells_under(scratch, rule, lines.items[row]);
        for (size_t column = leading; column < cells.count && column < headings.count; column++) {
            bg_strings parameters = {cells.items, leading, 0};
            if (is_spread)
                BG_PUSH(scratch, &parameters,
                        bg_replace(scratch, headings.items[column], " / ", ", "));
            add_value(import, name, parameters, cells.items[column]);
        }
    }
}

static void read_table_line(bg_import *import, const char *line, const char *content)
{
    asv_state *state = import->state;
    bool is_rule = *content == '=' && !content[strspn(content, "= ")];
    if (!is_rule && !state->rules)
        return;
    BG_PUSH(import->scratch, &state->table, line);
    state->rules += is_rule;
    bool is_spread =
        state->table.count > 1 && bg_after(bg_skip_blanks(state->table.items[1]), "--");
    if (state->rules == (is_spread ? 3U : 2U)) {
        read_table(import, state->name, state->table, is_spread);
        *state = (asv_state){0};
    }
}

/* asv logs other things in the same way, such as "asv: forkserver:" and what that printed. */
static bool is_result(const char *name, const char *outcome)
{
    if (!*outcome || strchr(outcome, ' ') || bg_ends_with(name, ":"))
        return false;
    return strchr(name, '.') || isdigit((unsigned char)outcome[*outcome == '-']) ||
           bg_equal(outcome, "failed");
}

static void read_message(bg_import *import, char *message, bool unfinished)
{
    asv_state *state = import->state;
    const char *name = bg_next_word(&message);
    if (bg_equal(name, "Running")) /* It starts the lines that show progress. */
        name = bg_next_word(&message);
    const char *outcome = bg_trim(message);
    if (*name == '(' || bg_is_among(name, "Setting Importing"))
        return;
    if (bg_equal(outcome, "ok") || (strchr(outcome, '/') && bg_ends_with(outcome, " failed")))
        state->name = name;
    else if (bg_ends_with(outcome, "(setup_cache failed)"))
        add_value(import, name, (bg_strings){0}, "failed");
    else if (is_result(name, outcome) && !bg_equal(outcome, "skipped"))
        add_value(import, name, (bg_strings){0}, outcome);
    else if (unfinished)
        bg_mark_cut_off(import);
    if (bg_after(name, "..."))
        bg_warn(import, "asv has shortened names to fit the terminal; set COLUMNS=400 for it");
}

static void read_line(bg_import *import, char *line, bool unfinished)
{
    const asv_state *state = import->state;
    char *message = message_in(line);
    const char *environment =
        after_progress(line, "%] " DOT DOT " Benchmarking ", "%] -- Benchmarking ");
    bg_check_asv_environment(import, environment);
    if (environment) /* Each of the environments has results with the same names. */
        import->origin.program = environment;
    else if (state->name && (!message || *message == '='))
        read_table_line(import, line, message ? message : bg_skip_blanks(line));
    else if (message && *message != '=')
        read_message(import, message, unfinished);
}

static void finish(bg_import *import)
{
    if (((const asv_state *)import->state)->name)
        bg_mark_cut_off(import);
}

const bg_result_reader bg_asv_reader = {
    .advice = "give it what asv run prints, or one commit's file from its results folder",
    .state_size = sizeof(asv_state),
    .detect_json = bg_is_asv_file,
    .read_record = bg_read_asv_file,
    .detect_line = detect_line,
    .read_line = read_line,
    .finish = finish,
};
