/* Reads Ruby's benchmark-ips: "NAME 36.209M (± 2.8%) i/s ...", or the file of x.json!. */
#include <math.h>
#include <string.h>

#include "harness/common/detector.h"
#include "harness/common/reader.h"

typedef struct {
    const char *previous; /* the last line, since a long label is printed on its own */
    bool calculating;     /* The heading "Calculating" has come, and its results have not ended. */
} ips_state;

static bool detect_json(const cJSON *header, const cJSON *entry)
{
    return !header && bg_member(entry, "ips") && bg_member(entry, "name") &&
           bg_member(entry, "stddev");
}

static void read_record(bg_import *import, const cJSON *entry)
{
    bg_parser *parser = import->parser;
    bg_measurement *measurement = bg_add_measurement(import, bg_need_string(parser, entry, "name"));
    bg_set_summary(import, measurement, bg_scaled_metric(BG_OPS_PER_SECOND, 1),
                   bg_get_number(parser, entry, "ips"));
}

/* Returns the bracket of "(± 2.8%) i/s", which the lines of the comparison lack, or NULL. */
static char *find_deviation(char *line)
{
    const char *end = strstr(line, "%) i/s");
    return end ? memrchr(line, '(', (size_t)(end - line)) : NULL;
}

static bool detect_line(char *line)
{
    return find_deviation(line) != NULL;
}

static void read_result(bg_import *import, char *line, const char *previous)
{
    static const char suffixes[] = "kMBTQ";
    char *figure = bg_last_word(line);
    const char *suffix = *figure ? strchr(suffixes, figure[strlen(figure) - 1]) : NULL;
    double scale = suffix ? pow(1000, (double)(suffix - suffixes + 1)) : 1;
    if (suffix)
        figure[strlen(figure) - 1] = '\0';
    const char *label = bg_trim(line);
    bg_set_printed(import, bg_add_measurement(import, *label || !previous ? label : previous),
                   bg_scaled_metric(BG_OPS_PER_SECOND, scale), figure);
}

static void read_line(bg_import *import, char *line, bool unfinished)
{
    ips_state *state = import->state;
    char *deviation = find_deviation(line);
    if (deviation) {
        *deviation = '\0';
        read_result(import, line, state->previous);
    } else if (bg_after(line, "Calculating ---") || !*line || strstr(line, "% confidence")) {
        state->calculating = *line == 'C';
    } else if (state->calculating && unfinished) {
        bg_mark_cut_off(import);
    }
    state->previous = deviation ? NULL : bg_trim(line);
}

static const bg_result_reader reader = {
    .advice = "give it what Benchmark.ips prints, or the file of x.json!",
    .marker = "Warming up -----",
    .state_size = sizeof(ips_state),
    .detect_json = detect_json,
    .read_record = read_record,
    .detect_line = detect_line,
    .read_line = read_line,
};

static const bg_detector detector = {
    .traces = {"benchmark-ips", .in_script = "benchmark/ips", .in_output = "^Warming up -----",
               .may_be_readable = true},
};

const bg_harness bg_ips_harness = {
    .name = "benchmark-ips",
    .row_end = " i/s .* in ",
    .reader = &reader,
    .detector = &detector,
};
