/* Reads llama-bench's two tables, CSV and Markdown, a line at a time. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/parse/csv.h"
#include "core/util/unicode.h"
#include "core/util/units.h"
#include "harness/llama/llama.h"

enum { MARKDOWN = '|' };

/* Returns the separator of the table that this line heads, or 0. */
static char separator_of(const char *line)
{
    if (*bg_skip_blanks(line) == MARKDOWN)
        return strstr(line, "t/s") && strstr(line, "test") ? MARKDOWN : 0;
    const char *key = strcasestr(line, "n_prompt");
    if (!key || !strcasestr(line, "n_gen") || !strcasestr(line, "avg_") || strpbrk(line, "(:"))
        return 0;
    const char *mark = strpbrk(key, ",;\t");
    mark = mark ? mark : strpbrk(line, ",;\t");
    return (char)(mark ? *mark : 0);
}

bool bg_llama_is_heading(char *line)
{
    return separator_of(line) != 0;
}

static char *without_emphasis(char *cell)
{
    cell = bg_trim(cell);
    size_t length = strlen(cell), marks = strspn(cell, "*`");
    if (!marks || length <= 2 * marks || cell[length - 1] != *cell)
        return cell;
    cell[length - marks] = '\0';
    return cell + marks;
}

/*
 * A `|` within a cell (a tensor pattern) is not escaped. Real separators have a space beside them.
 */
static bool split_row(bg_strings *cells, bg_arena *arena, char *line, char separator)
{
    if (separator != MARKDOWN)
        return bg_split_cells(cells, arena, line, separator);
    *cells = (bg_strings){0};
    bool padded = strstr(line, " | ") != NULL;
    char *cell = bg_trim(line) + 1;
    for (char *bar = cell; (bar = strchr(bar, MARKDOWN)); bar++) {
        if (padded && bar[-1] != ' ' && bar[1] && bar[1] != ' ')
            continue;
        *bar = '\0';
        BG_PUSH(arena, cells, without_emphasis(cell));
        cell = bar + 1;
    }
    return !*cell;
}

static void read_heading(bg_import *import, char *line, char separator)
{
    bg_llama_state *table = import->state;
    for (char *at = line; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    table->separator = separator;
    table->lacks_footer = separator == MARKDOWN;
    split_row(&table->keys, import->scratch, bg_copy(import->scratch, line), separator);
    while (table->keys.count && !*table->keys.items[table->keys.count - 1])
        table->keys.count--;
    if (table->keys.count > BG_MOST_FIELDS)
        bg_reject(import->parser, "there are over %d columns; check the file", BG_MOST_FIELDS);
    if (separator == MARKDOWN)
        BG_EACH(const char *, key, table->keys)
            *key = bg_llama_key_for(*key);
    if (separator == MARKDOWN && !bg_strings_have(table->keys, "t/s"))
        bg_reject(import->parser, "no column is headed just \"t/s\"; use llama-bench's own output, "
                                  "with a file for each run");
}

static void reject_cell(bg_import *import, const char *key, const char *cell, const char *problem)
{
    bg_reject(import->parser,
              "%.40s is '%.80s', %s; use llama-bench's own output, not a spreadsheet's copy", key,
              bg_printable(import->scratch, cell), problem);
}

/* Whether a cell is like "2.12E+08", which is what a spreadsheet saves of a narrow column. */
static bool is_rounded(const char *cell)
{
    size_t digits = 0, length = strcspn(cell, "eE");
    for (size_t i = 0; i < length; i++)
        digits += isdigit((unsigned char)cell[i]) != 0;
    return cell[length] && digits < 5;
}

static void add_cell(bg_import *import, cJSON *record, const char *key, const char *cell)
{
    bg_llama_type type = bg_llama_field_for(key)->type;
    bool numeric = type == BG_LLAMA_COUNT || type == BG_LLAMA_RATE;
    bool is_true = strcasecmp(cell, "true") == 0, is_false = strcasecmp(cell, "false") == 0;
    double number = type == BG_LLAMA_UNKNOWN ? bg_parse_decimal(cell)
                                             : bg_cell_number(cell, type == BG_LLAMA_COUNT);
    if (!*key || (!*cell && type != BG_LLAMA_TEXT))
        return;

    if (bg_equal(key, "tensor_split") && !isnan(number)) /* A spreadsheet makes "0" of "0.00". */
        cJSON_AddStringToObject(record, key, bg_format(import->scratch, "%.2f", number));
    else if (type != BG_LLAMA_TEXT && !isnan(number))
        cJSON_AddNumberToObject(record, key, number);
    else if (type != BG_LLAMA_TEXT && (is_true || is_false))
        cJSON_AddBoolToObject(record, key, is_true);
    else
        cJSON_AddStringToObject(record, key, cell);

    bool needed = bg_after(key, "avg_") || bg_is_among(key, "n_prompt n_gen n_depth");
    if (numeric && needed && isnan(number))
        reject_cell(import, key, cell, "which is not a number");
    else if (numeric && needed && is_rounded(cell))
        reject_cell(import, key, cell, "which has lost digits");
}

/* Catches a decimal point that was taken for a thousands separator, an error of 1000 or more. */
static void check_rate(bg_import *import, const cJSON *record)
{
    double tokens = bg_peek_number(record, "n_prompt") + bg_peek_number(record, "n_gen");
    double rate = bg_peek_number(record, "avg_ts");
    double implied = tokens * BG_SECOND / bg_peek_number(record, "avg_ns");
    if (rate > 500 * implied || 500 * rate < implied)
        reject_cell(import, "avg_ts", bg_format(import->scratch, "%.15g", rate),
                    "which does not fit avg_ns");
}

static size_t count_after(char **cursor, const char *label)
{
    *cursor += strspn(*cursor, " +@");
    char *digits = bg_after(*cursor, label) ? *cursor + strlen(label) : NULL;
    return digits && isdigit((unsigned char)*bg_skip_blanks(digits)) ? strtoul(digits, cursor, 10)
                                                                     : 0;
}

/* Reads "pp512", "tg 128", "pp16+tg4 @ d64", and ik_llama.cpp's "tg4@pp64" for a depth. */
static void add_test(bg_import *import, cJSON *record, const char *cell)
{
    char *rest = bg_copy(import->scratch, cell);
    size_t prompt = count_after(&rest, "pp"), generated = count_after(&rest, "tg");
    size_t depth = count_after(&rest, bg_after(rest, "@pp") ? "pp" : "d");
    if (*rest || (!prompt && !generated))
        bg_reject(import->parser, "'%.80s' is not a test such as pp512 or tg128 @ d1024; mend it",
                  bg_printable(import->scratch, cell));
    cJSON_AddNumberToObject(record, "n_prompt", (double)prompt);
    cJSON_AddNumberToObject(record, "n_gen", (double)generated);
    cJSON_AddNumberToObject(record, "n_depth", (double)depth);
}

/* Reads "132.19 ± 0.55", with the sign in whatever encoding. */
static void add_rate(bg_import *import, cJSON *record, const char *cell)
{
    char *rest = bg_copy(import->scratch, cell);
    double mean = bg_cell_number(bg_next_word(&rest), false);
    bg_next_word(&rest);
    double deviation = bg_cell_number(bg_next_word(&rest), false);
    if (isnan(mean))
        bg_reject(import->parser, "'%.80s' is not a rate such as 132.19 \u00b1 0.55; mend it",
                  bg_printable(import->scratch, cell));
    cJSON_AddNumberToObject(record, "avg_ts", mean);
    if (!isnan(deviation))
        cJSON_AddNumberToObject(record, "stddev_ts", deviation);
}

static void add_options(bg_arena *scratch, cJSON *record)
{
    bg_strings options = {0};
    const cJSON *member;
    cJSON_ArrayForEach(member, record) {
        const bg_llama_field *field = bg_llama_field_for(member->string);
        const char *value = bg_llama_property(scratch, member).value;
        /* Markdown does not say which of flash_attn's two defaults its version has. */
        const char *usual =
            bg_equal(field->key, "flash_attn") ? BG_LLAMA_AUTO : field->default_value;
        if (usual && !field->is_detail && !bg_equal(value, usual))
            BG_PUSH(scratch, &options, bg_format(scratch, "%s=%s", field->key, value));
    }
    cJSON_AddStringToObject(record, BG_LLAMA_OPTIONS,
                            options.count ? bg_join(scratch, options, " ") : "the defaults");
}

static void add_row(bg_import *import, bg_strings cells)
{
    bg_llama_state *table = import->state;
    bool markdown = table->separator == MARKDOWN;
    size_t known = import->run->measurements.count;
    cJSON *record = cJSON_CreateObject();
    for (size_t i = 0; i < table->keys.count; i++) {
        const char *key = table->keys.items[i];
        if (markdown && bg_equal(key, "test"))
            add_test(import, record, cells.items[i]);
        else if (markdown && bg_equal(key, "t/s"))
            add_rate(import, record, cells.items[i]);
        else
            add_cell(import, record, key, cells.items[i]);
    }
    if (markdown)
        add_options(import->scratch, record);
    check_rate(import, record);
    bg_check_keys(import->parser, record);
    bg_llama_add_record(import, record);
    table->repeats |= import->run->measurements.count == known;
    cJSON_Delete(record);
}

/* Reads what follows the colon in "build: 3c585b3 (9222)". */
static void read_footer(bg_import *import, char *rest)
{
    bg_llama_state *table = import->state;
    const char *commit = bg_next_word(&rest);
    double number = bg_parse_decimal(bg_remove_all(bg_next_word(&rest), "()"));
    for (; table->first < import->run->measurements.count; table->first++) {
        bg_properties *details = &import->run->measurements.items[table->first].details;
        bg_property_set(import->arena, details, (bg_property){"build_commit", commit, false});
        if (!isnan(number))
            bg_property_set(
                import->arena, details,
                (bg_property){"build_number", bg_format(import->scratch, "%.0f", number), true});
    }
    if (table->repeats && table->build && !bg_equal(table->build, commit))
        bg_llama_warn_of_builds(import);
    table->build = bg_copy(import->scratch, commit);
    table->lacks_footer = table->repeats = false;
}

static size_t count_filled(bg_strings cells)
{
    size_t filled = 0;
    BG_EACH(const char *, cell, cells)
        filled += **cell != '\0';
    return filled;
}

/* Any line but a heading is a row, a broken row, or a log line. */
static void read_row(bg_import *import, bg_arena *scratch, char *line, bool unfinished)
{
    const bg_llama_state *table = import->state;
    bool markdown = table->separator == MARKDOWN, quoted = *line == '"';
    if (markdown && (*bg_skip_blanks(line) != MARKDOWN || !line[strspn(line, "|-: \t")]))
        return;
    bg_strings cells;
    bool closed = split_row(&cells, scratch, line, table->separator);
    size_t columns = table->keys.count;
    while (cells.count > columns && !*cells.items[cells.count - 1])
        cells.count--;
    bool looks_like_row = markdown || count_filled(cells) > columns / 2;
    if (cells.count && strcasecmp(cells.items[0], "total") == 0) /* a spreadsheet's row of sums */
        return;

    if (closed && cells.count == columns && looks_like_row)
        add_row(import, cells);
    else if (unfinished && (looks_like_row || quoted || count_filled(cells) > 3))
        bg_mark_cut_off(import);
    else if (looks_like_row || (quoted && (!closed || count_filled(cells) > 3)))
        bg_reject(import->parser,
                  "the row has %zu complete cells where the heading has %zu, so it is cut off or "
                  "damaged; use llama-bench's own output",
                  cells.count, columns);
}

void bg_llama_read_line(bg_import *import, char *line, bool unfinished)
{
    const bg_llama_state *table = import->state;
    char separator = separator_of(line);
    if (separator) {
        read_heading(import, line, separator);
    } else if (table->separator == MARKDOWN && bg_after(bg_skip_blanks(line), "build: ")) {
        read_footer(import, strchr(line, ':') + 1);
    } else if (table->separator) {
        bg_arena *scratch = bg_arena_child(import->scratch);
        read_row(import, scratch, line, unfinished);
        bg_arena_free(scratch);
    }
}
