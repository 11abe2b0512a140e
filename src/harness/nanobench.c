/* Reads nanobench's JSON template and its table. In both, `time` is for one unit of a batch. */
#include <string.h>

#include "core/util/units.h"
#include "harness/common/detector.h"
#include "harness/common/reader.h"

typedef struct {
    bg_strings headings;
    size_t column; /* the index of the column of times */
} nanobench_state;

static bool detect_json(const cJSON *header, const cJSON *result)
{
    return bg_member(header, "results") && bg_member(result, "epochs") &&
           (bg_member(result, "median(elapsed)") || bg_member(result, "measurements"));
}

static bg_measurement *add_result(bg_import *import, const char *title, const char *name)
{
    bool has_title = title && *title && !bg_equal(title, "benchmark");
    return bg_add_measurement(import,
                              has_title ? bg_format(import->scratch, "%s/%s", title, name) : name);
}

static void read_record(bg_import *import, const cJSON *result)
{
    bg_parser *parser = import->parser;
    bg_measurement *measurement =
        add_result(import, bg_peek_string(result, "title"), bg_need_string(parser, result, "name"));
    double batch = bg_get_number(parser, result, "batch"), share = batch > 0 ? 1 / batch : 1;
    bg_input_metric time = bg_scaled_metric(BG_TIME, share * BG_SECOND);
    bg_set_summary(import, measurement, time, bg_get_number(parser, result, "median(elapsed)"));
    const cJSON *epoch, *epochs = bg_get_array(parser, result, "measurements");
    cJSON_ArrayForEach(epoch, epochs)
        bg_add_sample(import, measurement, time, bg_get_number(parser, epoch, "elapsed"));
    double instructions = bg_get_number(parser, result, "median(instructions)");
    if (instructions > 0) /* It is 0 where the CPU's counters were not available. */
        bg_set_summary(import, measurement, bg_metric_by_name(BG_INSTRUCTIONS, "count"),
                       share * instructions);
}

/* A heading is "| relative | ns/op | op/s | err% | total | TITLE". */
static bool detect_line(char *line)
{
    return *bg_skip_blanks(line) == '|' && strstr(line, "/s |") && strstr(line, " err% |");
}

static void read_heading(bg_import *import, const char *line)
{
    nanobench_state *state = import->state;
    state->headings = bg_cells(import->scratch, line, "|");
    for (size_t i = 2; i < state->headings.count; i++)
        if (bg_equal(state->headings.items[i], "err%"))
            state->column = i - 2;
}

/* The last cell is "`NAME`", or ":wavy_dash: `NAME` (Unstable with ...)". */
static void read_line(bg_import *import, char *line, bool unfinished)
{
    nanobench_state *state = import->state;
    if (detect_line(line)) {
        read_heading(import, line);
        return;
    }
    if (!state->headings.count || *bg_skip_blanks(line) != '|')
        return;
    char *open = strchr(line, '`'), *close = strstr(line, "` (Unstable with ");
    close = close ? close : strrchr(line, '`');
    if (open == close) {
        if (unfinished)
            bg_mark_cut_off(import);
        return;
    }
    *open = *close = '\0';
    bg_strings cells = bg_cells(import->scratch, line, "|"), headings = state->headings;
    if (cells.count != headings.count) {
        bg_reject(import->parser, "the row does not fit its heading; use the program's own output");
        return;
    }
    const char *unit = headings.items[state->column];
    unit = bg_copy_bytes(import->scratch, unit, strcspn(unit, "/"));
    bg_set_printed(import, add_result(import, headings.items[headings.count - 1], open + 1),
                   bg_time_in(unit), cells.items[state->column]);
}

static const bg_result_reader reader = {
    .advice = "give it the table that it prints, or render templates::json()",
    .state_size = sizeof(nanobench_state),
    .detect_json = detect_json,
    .read_record = read_record,
    .detect_line = detect_line,
    .read_line = read_line,
};

static const bg_detector detector = {
    .traces = {"nanobench", .in_output = "\\| +[mnu]?s/[a-z]+ \\| +[a-z]+/s \\| +err%",
               .may_be_readable = true},
};

const bg_harness bg_nanobench_harness = {
    .name = "nanobench",
    .row_end = "^\\| +[0-9]",
    .reader = &reader,
    .detector = &detector,
};
