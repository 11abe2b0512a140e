/* Google Benchmark's JSON: a row for each repetition, and further rows for their aggregates. */
#include "gbench/gbench.h"

#include "util/file.h"

static bool detect_json(const cJSON *header, const cJSON *row)
{
    return bg_member(header, "benchmarks") &&
           (bg_member(bg_member(header, "context"), "num_cpus") || bg_member(row, "real_time") ||
            bg_member(row, "run_type") || bg_member(row, "error_occurred"));
}

static void read_header(bg_import *import, const cJSON *header)
{
    /* Not mhz_per_cpu, which is whatever the clock happened to be. */
    static const char *const keys[] = {"num_cpus", "cpu_scaling_enabled", "library_version",
                                       "library_build_type", NULL};
    bg_gbench_state *state = import->state;
    const cJSON *context = bg_member(header, "context");
    const char *program = bg_peek_string(context, "executable");
    state->program = bg_copy(import->scratch, program ? program : "");
    state->after_heading = true;
    import->context = (bg_properties){0};
    bg_copy_members(import, &import->context, context, keys);
    if (program)
        bg_property_set(import->arena, &import->context,
                        (bg_property){BG_SOURCE, bg_path_name(program), false});
}

static void read_record(bg_import *import, const cJSON *row)
{
    bg_gbench_add_row(import, row);
}

const bg_input_format bg_gbench_format = {
    .name = "gbench",
    .row_end = "\"real_time\":|[0-9] [mun]?s +[0-9.]+ [mun]?s +[0-9]",
    .advice = "run the program with --benchmark_format=json",
    .marker = "CPU Caches:",
    .has_cpu_time = true,
    .allows_duplicate_keys = true, /* for a counter called "threads", say */
    .state_size = sizeof(bg_gbench_state),
    .detect_json = detect_json,
    .read_header = read_header,
    .read_record = read_record,
    .detect_line = bg_gbench_detect_line,
    .read_line = bg_gbench_read_line,
    .finish = bg_gbench_group_rows,
};
