/* Any bytes are an error with a message, or a sound run that survives being written and read. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/saved/saved.h"
#include "harness/import/import.h"
#include "harness/import/match.h"
#include "harness/llama/llama.h"
#include "harness/table.h"

static void require(bool promise, const char *what)
{
    if (promise)
        return;
    fprintf(stderr, "broken promise: %s\n", what);
    abort();
}

static void out_of_memory(void *context)
{
    (void)context;
    abort();
}

static void check_run(const bg_run *run)
{
    require(run->measurements.count > 0, "there is a measurement");
    BG_EACH(const bg_measurement, measurement, run->measurements) {
        require(bg_run_find(run, measurement->name) == measurement, "names are unique");
        BG_EACH(const bg_metric, metric, measurement->metrics) {
            require(isfinite(metric->value), "values are finite");
            require(!bg_equal(metric->name, "time") ||
                        (metric->value >= 0 && bg_equal(metric->unit, "ns")),
                    "a time is in ns, and is not negative");
            BG_EACH(const double, sample, metric->samples)
                require(isfinite(*sample), "samples are finite");
        }
    }
}

static void check_round_trip(bg_arena *arena, const bg_run *run)
{
    bg_text written = {.arena = arena}, rewritten = {.arena = arena};
    bg_run_write(&written, run);
    bg_run again;
    bg_error err;
    require(bg_read_baseline(&again, arena, bg_text_bytes(&written), "run", &err) == 0,
            err.message);
    bg_run_write(&rewritten, &again);
    require(bg_equal(written.data, rewritten.data), "a run file reads back as it was written");

    const bg_measurement **matches = bg_match(arena, run, &again);
    for (size_t i = 0; i < run->measurements.count; i++)
        require(matches[i] == &again.measurements.items[i], "each benchmark matches its own copy");
}

static void try_format(bg_arena *arena, bg_bytes text, const char *format)
{
    bg_run run;
    bg_error err;
    if (bg_import_text(&run, arena, text, format, "input", &err) < 0) {
        require(bg_after(err.message, "input:"), "an error names its file");
        return;
    }
    check_run(&run);
    check_round_trip(arena, &run);
    bg_text simplified = {.arena = arena};
    bg_write_llama_simplified(&simplified, &run, "input", &err);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bg_arena *arena = bg_arena_new(out_of_memory, NULL);
    bg_bytes text = {bg_copy_bytes(arena, (const char *)data, size), size};
    bg_strings formats = bg_harness_names(arena);
    try_format(arena, text, NULL);
    try_format(arena, text, formats.items[size % formats.count]);

    bg_error err;
    bg_acceptance acceptance;
    bg_report report;
    bg_read_acceptance(&acceptance, arena, text, "input", &err);
    bg_read_report(&report, arena, text, "input", &err);
    bg_arena_free(arena);
    return 0;
}
