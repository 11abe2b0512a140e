/* Google Benchmark's JSON: a row for each repetition, and further rows for their aggregates. */
#include "import/gbench.h"

#include <math.h>

#include "util/units.h"

static bool owns_json(const cJSON *head, const cJSON *row)
{
    return bg_member(head, "benchmarks") &&
           (bg_member(bg_member(head, "context"), "num_cpus") || bg_member(row, "real_time") ||
            bg_member(row, "run_type") || bg_member(row, "error_occurred"));
}

static void read_head(bg_import *import, const cJSON *head)
{
    /* Not mhz_per_cpu, which is whatever the clock happened to be. */
    static const char *const keys[] = {"num_cpus", "cpu_scaling_enabled", "library_version",
                                       "library_build_type", NULL};
    bg_gbench_state *state = import->state;
    const cJSON *context = bg_member(head, "context");
    const char *program = bg_peek_string(context, "executable");
    state->program = bg_copy(import->scratch, program ? program : "");
    state->latest.name = NULL;
    state->after_heading = true;
    import->context = (bg_properties){0};
    bg_keep_members(import, &import->context, context, keys);
}

static bool is_counter(const cJSON *member)
{
    static const char *const others[] = {
        "real_time",    "cpu_time",    "iterations",       "threads", "per_family_instance_index",
        "family_index", "repetitions", "repetition_index",
    };
    if (!cJSON_IsNumber(member))
        return false;
    for (size_t i = 0; i < BG_COUNT(others); i++)
        if (bg_equal(member->string, others[i]))
            return false;
    return true;
}

static bg_figure counter_figure(const char *name)
{
    if (bg_equal(name, "allocs_per_iter"))
        return bg_standard_figure("allocations", 1);
    if (bg_equal(name, "max_bytes_used"))
        return bg_standard_figure("peak_heap", 1);
    return bg_figure_called(name, "");
}

static void add_figures(bg_import *import, bg_measurement *measurement, const cJSON *row,
                        bg_add_figure *add)
{
    const char *unit = bg_peek_string(row, "time_unit");
    double scale = unit ? bg_unit_scale(unit, BG_DURATION) : 1;
    double time = bg_get_number(import->reader, row, "real_time");
    if (scale == 0)
        bg_reject(import->reader, "\"time_unit\" must be ns, us, ms or s; mend it");
    if (!isfinite(time * scale))
        bg_mark_failed(import, measurement, "its real_time is not a number");

    add(import, measurement, bg_standard_figure("time", scale), time);
    add(import, measurement, bg_standard_figure("cpu_time", scale),
        bg_get_number(import->reader, row, "cpu_time"));
    const cJSON *member;
    cJSON_ArrayForEach(member, row)
        if (is_counter(member))
            add(import, measurement, counter_figure(member->string), member->valuedouble);
}

/* Two benchmarks may have one name, in one program or in two whose output was joined. */
static bg_measurement *measurement_of(bg_import *import, const cJSON *row)
{
    bg_gbench_state *state = import->state;
    const char *name = bg_peek_string(row, "run_name");
    name = name ? name : bg_need_string(import->reader, row, "name");
    size_t family = bg_get_count(import->reader, row, "family_index");
    size_t instance = bg_get_count(import->reader, row, "per_family_instance_index");
    if (!bg_equal(name, state->latest.name) || family != state->latest.family ||
        instance != state->latest.instance)
        state->latest = (bg_gbench_identity){
            bg_copy(import->scratch, name), family, instance,
            bg_format(import->scratch, "%s\n%zu\n%zu\n%s", state->program, family, instance, name)};
    return bg_keyed_measurement(import, state->latest.key, name);
}

static bg_measurement *undecided_row(bg_import *import, const cJSON *row)
{
    bg_gbench_state *state = import->state;
    const char *name = bg_need_string(import->reader, row, "name");
    import->reader->subject = name;
    BG_PUSH(import->scratch, &state->undecided,
            (bg_gbench_row){{.name = name, .context = import->context},
                            state->program,
                            bg_get_count(import->reader, row, "iterations"),
                            state->after_heading});
    state->after_heading = false;
    return &state->undecided.items[state->undecided.count - 1].figures;
}

bg_measurement *bg_gbench_add_row(bg_import *import, const cJSON *row)
{
    static const char *const details[] = {"label", NULL};
    bool failed = bg_get_flag(import->reader, row, "error_occurred");
    const char *type = bg_peek_string(row, "run_type");
    bool aggregate = bg_equal(type, "aggregate");
    bool mean = aggregate && bg_equal(bg_peek_string(row, "aggregate_name"), "mean");
    /* "rms" and "skipped" may also be counters' names. */
    bool fitted =
        ((bg_member(row, "big_o") || bg_member(row, "rms")) && !bg_member(row, "real_time")) ||
        (!aggregate && bg_peek_number(row, "iterations") == 0);
    if (!failed && (fitted || (aggregate && !mean) || cJSON_IsTrue(bg_member(row, "skipped"))))
        return NULL;

    bg_measurement *measurement = type ? measurement_of(import, row) : undecided_row(import, row);
    const char *message = bg_peek_string(row, "error_message");
    if (!measurement->details.count)
        bg_keep_members(import, &measurement->details, row, details);
    if (failed)
        bg_mark_failed(import, measurement, message && *message ? message : "it reported an error");
    else
        add_figures(import, measurement, row, mean || !type ? bg_set_summary : bg_add_sample);
    return measurement;
}

static void read_record(bg_import *import, const cJSON *row)
{
    bg_gbench_add_row(import, row);
}

const bg_input_format bg_gbench_format = {
    .name = "gbench",
    .advice = "run the program with --benchmark_format=json",
    .marker = "CPU Caches:",
    .has_cpu_time = true,
    .repeats_keys = true, /* for a counter called "threads", say */
    .state_size = sizeof(bg_gbench_state),
    .owns_json = owns_json,
    .read_head = read_head,
    .read_record = read_record,
    .owns_line = bg_gbench_owns_line,
    .read_line = bg_gbench_read_line,
    .finish = bg_gbench_decide_rows,
};
