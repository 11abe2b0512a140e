#include "library/table.h"

#include <math.h>
#include <string.h>

#include "core/util/unicode.h"
#include "core/util/units.h"
#include "library/counting.h"

/* Stages are not known until they have run, so the column of names leaves them some room. */
enum { NARROWEST_NAME = 20, CELL = 10 };

static size_t characters_in(const char *text)
{
    size_t count = 0;
    for (; *text; count++)
        bg_utf8_next(&text);
    return count;
}

static void pad(bg_text *out, const char *text, size_t width)
{
    size_t used = characters_in(text);
    bg_text_repeat(out, ' ', used < width ? width - used : 0);
}

size_t bg_table_width(const bg_suite *suite, bg_arena *arena)
{
    size_t width = NARROWEST_NAME;
    BG_EACH(const bg_registered, benchmark, suite->benchmarks) {
        size_t needed = characters_in(bg_printable(arena, benchmark->routine.name));
        width = needed > width ? needed : width;
    }
    return width;
}

void bg_table_name(bg_text *out, const char *name, size_t width)
{
    name = bg_printable(out->arena, name);
    bg_text_add(out, name);
    pad(out, name, width);
}

void bg_table_cell(bg_text *out, const char *text)
{
    bg_text_add(out, " ");
    pad(out, text, CELL);
    bg_text_add(out, text);
}

void bg_table_heading(bg_text *out, size_t width)
{
    static const char *const titles[] = {"time",      "p50",      "p90",      "p99",
                                         "allocs/op", "bytes/op", "peak heap"};
    bg_table_name(out, "benchmark", width);
    for (size_t i = 0; i < BG_COUNT(titles); i++)
        bg_table_cell(out, titles[i]);
    bg_text_add(out, "\n");
}

static void add_metric_cell(bg_text *out, const bg_measurement *measurement, const char *name)
{
    const bg_metric *metric = bg_metric_find(measurement, name);
    bg_table_cell(out, metric ? bg_show(metric->value, metric->unit).text : "-");
}

static void add_remarks(bg_text *out, const bg_measurement *measurement)
{
    BG_EACH(const bg_metric, metric, measurement->metrics) {
        bg_label shown = bg_show(metric->value, metric->unit);
        const bg_metric_kind *standard = bg_standard_metric(metric->name);
        if (!standard || standard->declared)
            bg_text_addf(out, "    %s: %s\n", bg_printable(out->arena, metric->name),
                         bg_printable(out->arena, shown.text));
        else if (standard->group == BG_GROUP_LEAK && metric->value > 0)
            bg_text_addf(out, "    %sthe heap grew by %s after warm-up, and was still growing\n",
                         bg_has_leaked(measurement) ? "LEAK: " : "", shown.text);
    }
}

void bg_table_row(bg_text *out, const bg_measurement *measurement, size_t width)
{
    const char *name = measurement->name;
    if (measurement->stage_of)
        name = bg_format(out->arena, "  %s", name + strlen(measurement->stage_of) + 1);
    bg_table_name(out, name, width);
    if (measurement->error) {
        bg_text_addf(out, "  FAILED: %s\n", bg_printable(out->arena, measurement->error));
        return;
    }
    const bg_metric *time = bg_metric_find(measurement, BG_TIME);
    bg_table_cell(out, bg_show(time->value, "ns").text);
    bg_table_cell(out, bg_show(time->percentiles.p50, "ns").text);
    bg_table_cell(out, bg_show(time->percentiles.p90, "ns").text);
    bg_table_cell(out, bg_show(time->percentiles.p99, "ns").text);
    if (!measurement->stage_of) {
        add_metric_cell(out, measurement, BG_ALLOCATIONS);
        add_metric_cell(out, measurement, BG_ALLOCATED_BYTES);
        add_metric_cell(out, measurement, BG_PEAK_HEAP);
    }
    bg_text_add(out, "\n");
    add_remarks(out, measurement);
}
