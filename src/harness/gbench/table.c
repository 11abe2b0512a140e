/* Reads Google Benchmark's two tables, the console's and CSV, a line at a time. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "core/parse/csv.h"
#include "core/util/unicode.h"
#include "harness/gbench/gbench.h"

#define CONSOLE_ERROR " ERROR OCCURRED: '"
#define USE_JSON "run the program with --benchmark_format=json"

/* A console row is "NAME 12.3 ns 12.1 ns 5000", where the name may hold spaces. */
typedef struct {
    char *name, *time, *unit, *cpu_time, *iterations;
} console_row;
enum { TIME, UNIT, CPU_TIME, CPU_UNIT, ITERATIONS, WORDS };

static bool starts_with_unit(const char *text)
{
    text += *text == 'n' || *text == 'u' || *text == 'm';
    return *text == 's' && (!text[1] || isblank((unsigned char)text[1]));
}

/* Criterion and Catch2 print three times in a row, so the count must not have a unit. */
static bool are_row_values(char *const words[WORDS], const char *rest)
{
    return words[TIME] && *words[TIME] != '[' && starts_with_unit(words[UNIT]) &&
           bg_equal(words[UNIT], words[CPU_UNIT]) && isdigit((unsigned char)*words[ITERATIONS]) &&
           !starts_with_unit(bg_skip_blanks(rest));
}

/*
 * Splits the line in place. Counters are not read: "2.5M" may be in powers of 1000 or of 1024,
 * depending on the version and the counter, and a label can look like a counter.
 */
static bool split_console_row(console_row *out, char *line)
{
    char *words[WORDS] = {0}, *name = bg_next_word(&line);
    for (char *word; *(word = bg_next_word(&line));) {
        memmove(words, words + 1, (WORDS - 1) * sizeof *words);
        words[ITERATIONS] = word;
        if (!are_row_values(words, line))
            continue;
        for (char *at = name; at < words[TIME] - 1; at++)
            *at = (char)(*at ? *at : ' ');
        words[TIME][-1] = '\0';
        *out = (console_row){bg_trim(name), words[TIME], words[UNIT], words[CPU_TIME], word};
        return true;
    }
    return false;
}

/* Accepts any order and case, so that an edited copy is either read or gets a precise error. */
static bool is_csv_heading(const char *line)
{
    return strcasestr(line, "real_time") && strcasestr(line, "iterations") &&
           strcasestr(line, "name") && strpbrk(line, ",;\t") && !strchr(line, '{') &&
           !strstr(line, "/real_time"); /* A benchmark's name may end in this. */
}

bool bg_gbench_detect_line(char *line)
{
    console_row row;
    return is_csv_heading(line) || strstr(line, CONSOLE_ERROR) || split_console_row(&row, line);
}

static size_t significant_digits(const char *number)
{
    size_t count = 0;
    for (number += strspn(number, "0."); *number; number++)
        count += isdigit((unsigned char)*number) != 0;
    return count;
}

/* One digit is too coarse: "1 ms" to "2 ms" may be almost no change. Two are within 10%. */
static void check_rounding(bg_import *import, bg_measurement *measurement, console_row row)
{
    size_t digits = significant_digits(row.time);
    if (digits < 2)
        bg_mark_failed(
            import, measurement,
            bg_format(import->scratch,
                      "the table rounds its time to %s %s, too coarse to judge; " USE_JSON,
                      row.time, row.unit));
    else if (digits == 2)
        BG_PUSH(import->arena, &measurement->notes,
                "the table rounds its time to two digits; --benchmark_format=json is exact");
}

static void add_number(bg_import *import, cJSON *record, const char *key, const char *text)
{
    double number = bg_parse_decimal(text);
    if (!isnan(number))
        cJSON_AddNumberToObject(record, key, number);
    else if (!strstr(text, "nan") && !strstr(text, "inf"))
        bg_reject(import->parser,
                  "%.40s is '%.80s', which is not a plain number; use the program's own output, "
                  "not an edited copy",
                  bg_printable(import->scratch, key), bg_printable(import->scratch, text));
}

static void add_console_row(bg_import *import, console_row row)
{
    cJSON *record = cJSON_CreateObject();
    cJSON_AddStringToObject(record, "name", row.name);
    cJSON_AddStringToObject(record, "time_unit", row.unit);
    add_number(import, record, "real_time", row.time);
    add_number(import, record, "cpu_time", row.cpu_time);
    add_number(import, record, "iterations", row.iterations);
    bg_measurement *measurement = bg_gbench_add_row(import, record);
    if (measurement)
        check_rounding(import, measurement, row);
    cJSON_Delete(record);
}

static void add_console_error(bg_import *import, char *line, char *error)
{
    char *message = error + strlen(CONSOLE_ERROR);
    if (bg_ends_with(message, "'"))
        message[strlen(message) - 1] = '\0';
    *error = '\0';
    cJSON *record = cJSON_CreateObject();
    cJSON_AddStringToObject(record, "name", bg_trim(line));
    cJSON_AddTrueToObject(record, "error_occurred");
    cJSON_AddStringToObject(record, "error_message", message);
    bg_gbench_add_row(import, record);
    cJSON_Delete(record);
}

/* Rows that were skipped, and those of BigO, RMS and cv, have no unit of time. */
static bool is_other_row(const char *line)
{
    return strstr(line, " SKIPPED: '") || strstr(line, "_BigO ") || strstr(line, " % ");
}

static void read_console_line(bg_import *import, char *line, bool unfinished)
{
    bg_gbench_state *state = import->state;
    char *error = strstr(line, CONSOLE_ERROR);
    bool looks_like_row = (bg_after(line, "BM_") || strstr(line, "  ")) && !is_other_row(line);
    console_row row;
    if (error)
        add_console_error(import, line, error);
    else if (bg_after(bg_skip_blanks(line), "Benchmark ") && strstr(line, " Iterations"))
        state->after_heading = true;
    else if (split_console_row(&row, line))
        add_console_row(import, row);
    else if (unfinished && looks_like_row)
        bg_mark_cut_off(import);
}

static void add_csv_row(bg_import *import, bg_strings cells)
{
    const bg_gbench_state *state = import->state;
    cJSON *record = cJSON_CreateObject();
    for (size_t i = 0; i < cells.count; i++) {
        const char *key = state->columns.items[i], *cell = cells.items[i];
        if (!*cell || !*key)
            continue;
        if (bg_equal(key, "error_occurred"))
            cJSON_AddBoolToObject(record, key, tolower((unsigned char)*cell) == 't');
        else if (bg_is_among(key, "name time_unit label error_message"))
            cJSON_AddStringToObject(record, key, cell);
        else
            add_number(import, record, key, cell);
    }
    bool timed = bg_member(record, "iterations") &&
                 (bg_member(record, "time_unit") || !bg_strings_have(state->columns, "time_unit"));
    if (timed || cJSON_IsTrue(bg_member(record, "error_occurred")))
        bg_gbench_add_row(import, record);
    cJSON_Delete(record);
}

/*
 * Only the original CSV is read: in a spreadsheet's copy, "123,456" could be either of two times.
 */
static void read_csv_heading(bg_import *import, const char *line)
{
    bg_gbench_state *state = import->state;
    state->after_heading = true;
    bg_split_cells(&state->columns, import->scratch, bg_copy(import->scratch, line), ',');
    if (!bg_strings_have(state->columns, "real_time"))
        bg_reject(import->parser, "the columns are not separated by commas, or were renamed; use "
                                  "the program's own output, not a spreadsheet's copy");
    if (state->columns.count > BG_MOST_FIELDS)
        bg_reject(import->parser, "there are over %d columns; check the file", BG_MOST_FIELDS);
}

/* A failed or skipped row has no cells for counters. Lines with few cells are log text. */
static void read_csv_line(bg_import *import, char *line, bool unfinished)
{
    enum { BEFORE_COUNTERS = 10 };
    const bg_gbench_state *state = import->state;
    bg_arena *scratch = bg_arena_child(import->scratch);
    bool quoted = *line == '"';
    bg_strings cells;
    bool closed = bg_split_cells(&cells, scratch, line, ',');
    size_t columns = state->columns.count;
    bool whole = cells.count == columns ||
                 (cells.count >= BEFORE_COUNTERS && cells.count < columns && !*cells.items[1]);
    bool looks_like_row = cells.count > columns / 2;
    if (closed && whole)
        add_csv_row(import, cells);
    else if (unfinished && (looks_like_row || quoted))
        bg_mark_cut_off(import);
    else if (looks_like_row)
        bg_reject(import->parser,
                  "the row has %zu complete cells where the heading has %zu; " USE_JSON,
                  cells.count, columns);
    bg_arena_free(scratch);
}

void bg_gbench_read_line(bg_import *import, char *line, bool unfinished)
{
    const bg_gbench_state *state = import->state;
    if (is_csv_heading(line))
        read_csv_heading(import, line);
    else if (state->columns.count)
        read_csv_line(import, line, unfinished);
    else
        read_console_line(import, line, unfinished);
}
