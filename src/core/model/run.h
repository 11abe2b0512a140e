/* Measured results: what a run file or a baseline holds. Numbers that are unknown are NaN. */
#ifndef BG_CORE_MODEL_RUN_H
#define BG_CORE_MODEL_RUN_H

#include <stdbool.h>

#include "core/model/metric.h"
#include "core/util/json.h"
#include "core/util/map.h"

#define BG_RUN_FORMAT "benchgate-run"
enum { BG_RUN_VERSION = 1 };

typedef struct {
    double p50, p90, p99;
} bg_percentiles;

/* Head's cost over a reference's, so above 1 is worse. NaN against a reference of zero. */
typedef struct {
    double ratio, low, high;
} bg_ratio;

typedef struct {
    const char *name, *unit; /* The unit is "" where there is none. */
    bool higher_is_better;
    double value;            /* the median of `samples`, where there are any */
    bg_numbers samples;      /* finite values, in the order taken */
    bg_numbers operations;   /* the times of single operations, where the samples are not those */
    bg_numbers means;        /* the mean behind each sample, or `value`, that is a median */
    bg_numbers process_ends; /* the count of samples after each process, if any gave several */
    size_t gaps;             /* the rounds that lack it, which put `samples` out of step */
    bg_percentiles percentiles; /* the percentiles of single operations */
    double resolution; /* the step to which a harness rounded it, or 0 where that does not matter */
    bg_ratio paired;   /* the ratio to the measurement's `paired_with`, or zeroed */
    bool direction_is_assumed; /* Nothing says which way is better. */
    bool has_coarse_clock;     /* Its median is a few ticks of the clock, so only its mean tells. */
    bool redundant;            /* It restates another metric less well, so it is only shown. */
    bool incidental;           /* It says little about this result, so it only warns. */
    bool varies_with_iterations; /* It may grow with the iterations, which a harness chose. */
} bg_metric;

typedef struct {
    const char *key, *value;
    bool is_json; /* The value is JSON, such as a number or an array, and not a string. */
} bg_property;
typedef BG_LIST(bg_property) bg_properties;

/* The key of the context that tells results of one name apart: the program they are from, say. */
#define BG_SOURCE "source"
/* The detail that holds the bytes or items which a benchmark says that one iteration processes. */
#define BG_WORK "work_per_iteration"

/* One benchmark's metrics. The main one is `time`, or the first where there is no `time`. */
typedef struct {
    const char *name;
    const char *unmasked;    /* the name in the run file that it was read from, or NULL */
    const char *stage_of;    /* the pipeline that this is a stage of, or NULL */
    const char *error;       /* why there are no metrics, or NULL */
    const char *output;      /* the end of what a failed command printed, or NULL */
    const char *paired_with; /* the commit that a baseline was measured beside, or NULL */
    bool in_process; /* It is from the C library, where `leaked_bytes` is growth in the loop. */
    BG_LIST(bg_metric) metrics;
    bg_properties context; /* hardware and settings, whose differences reports point out */
    bg_properties details; /* facts that are saved but never compared */
    bg_strings notes;      /* remarks for people, such as why a metric is absent */
} bg_measurement;

/* A class of comparable hosts. Any string may be NULL. */
typedef struct {
    const char *name, *os, *architecture, *cpu, *fingerprint;
    size_t cores;
    double cpu_limit; /* the cores' worth of time that it may use; 0 where that is unknown */
    /* Its name in releases that ignored or rounded up a quota; never saved. */
    const char *former_name;
} bg_machine;

/* The measurements of one run. A zeroed run is empty. */
typedef struct {
    const char *commit; /* HEAD at the last full measurement, or NULL; the tree may have differed */
    bg_machine machine;
    BG_LIST(bg_measurement) measurements; /* Their names are unique. */
    bg_map index;
    const char *cut_off; /* a sentence that says that the source ended early, or NULL */
    bool is_empty;       /* Reading failed only because the source held no results. */
    bool announces_rows; /* The harness also prints a line as each row begins. Never saved. */
    bg_strings warnings; /* warnings about the source; never saved */
} bg_run;

bg_measurement *bg_run_find(const bg_run *run, const char *name);
/* Finds or appends a measurement, copying the name. The pointer holds until the next append. */
bg_measurement *bg_run_entry(bg_arena *arena, bg_run *run, const char *name);
/* Puts `more`'s measurements in the run, over any of the same name. They are shared, not copied. */
void bg_run_absorb(bg_arena *arena, bg_run *run, const bg_run *more);

bg_metric *bg_metric_find(const bg_measurement *measurement, const char *name);
/* Returns the measurement's `time`, or else its first metric, or else NULL. */
const bg_metric *bg_main_metric(const bg_measurement *measurement);
/* Whether every sample, or else the value, has its mean. */
bool bg_metric_has_means(const bg_metric *metric);
/* Whether the samples come from several processes, of which some gave more than one. */
bool bg_metric_has_processes(const bg_metric *metric);
/* Finds a metric, or appends an empty one with copied strings. The next append may move it. */
bg_metric *bg_metric_entry(bg_arena *arena, bg_measurement *measurement, const char *name,
                           const char *unit, bool higher_is_better);
/* As bg_metric_entry(), for a metric that bg_standard_metric() knows. */
bg_metric *bg_metric_standard_entry(bg_arena *arena, bg_measurement *measurement, const char *name);

const bg_property *bg_property_find(bg_properties properties, const char *key);
/* Sets or replaces a property, copying the strings. */
void bg_property_set(bg_arena *arena, bg_properties *properties, bg_property property);

/* Writes a run file: in the run's order, one metric a line. */
void bg_run_write(bg_text *out, const bg_run *run);
void bg_machine_write(bg_json *json, const bg_machine *machine);
void bg_properties_write(bg_json *json, const char *key, bg_properties properties);
void bg_percentiles_write(bg_json *json, bg_percentiles percentiles);

/* Returns the size of `name` without the " #2" that a repeated name is given. */
size_t bg_unnumbered_size(const char *name);
/* Returns a name in `run` as the harness gave it, without the " #2" that a namesake gets. */
const char *bg_given_name(bg_arena *arena, const bg_run *run, const char *name);

#endif
