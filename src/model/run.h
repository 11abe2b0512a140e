/* Measured results: what a run file or a baseline holds. Numbers that are unknown are NaN. */
#ifndef BG_MODEL_RUN_H
#define BG_MODEL_RUN_H

#include <stdbool.h>

#include "model/metric.h"
#include "util/json.h"
#include "util/map.h"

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
    const char *name, *unit; /* the unit is "" where there is none */
    bool higher_is_better;
    double value;          /* the median of `samples`, where there are any */
    bg_numbers samples;    /* finite, in the order taken */
    bg_numbers operations; /* times of single operations, where samples are not that */
    bg_numbers means;      /* where each of `samples`, or else `value`, is a median: the means */
    size_t gaps;           /* rounds that did not report it, so `samples` are out of step */
    bg_percentiles percentiles; /* of single operations */
    double resolution; /* the step to which a harness rounded it, where that matters; else 0 */
    bg_ratio paired;   /* to its measurement's `paired_with`; zeroed where that was not measured */
    bool redundant;    /* it restates another metric less well, so it is only shown */
    bool incidental;   /* it says little about this result, so it only warns */
    bool of_a_row;     /* memory that a harness held while it chose its own iterations */
} bg_metric;

typedef struct {
    const char *key, *value;
    bool is_json; /* the value is a number, array or the like in JSON, rather than a string */
} bg_property;
typedef BG_LIST(bg_property) bg_properties;

/* The key of the context that tells results of one name apart: the program they are from, say. */
#define BG_SOURCE "source"

/* One benchmark's metrics. The main one is `time`, or the first where there is no `time`. */
typedef struct {
    const char *name;
    const char *unmasked;    /* the name in the run file that it was read from, or NULL */
    const char *stage_of;    /* the pipeline that this is a stage of, or NULL */
    const char *error;       /* why there are no metrics, or NULL */
    const char *output;      /* with an error: the end of what the command printed, or NULL */
    const char *paired_with; /* in a baseline: the commit that it was measured beside; or NULL */
    bool in_process;         /* from the C library, so `leaked_bytes` is growth across iterations */
    BG_LIST(bg_metric) metrics;
    bg_properties context; /* hardware and settings: reports name what differs between sides */
    bg_properties details; /* kept, never compared */
    bg_strings notes;      /* for people: why a metric is absent, say */
} bg_measurement;

/* A class of comparable hosts. Any string may be NULL. */
typedef struct {
    const char *name, *os, *architecture, *cpu, *fingerprint;
    size_t cores;
    double cpu_limit;        /* the cores' worth of time that it may use; 0 where that is unknown */
    const char *former_name; /* from releases that ignored or rounded up its quota; never saved */
} bg_machine;

/* Empty when zeroed. */
typedef struct {
    const char *commit; /* or NULL */
    bg_machine machine;
    BG_LIST(bg_measurement) measurements; /* names are unique */
    bg_map index;
    const char *cut_off; /* where the source ended early, a sentence that says so; else NULL */
    bool is_empty;       /* why reading failed: the source was sound, but held no results */
    bool announces_rows; /* the harness prints a line as each row begins, too; never saved */
    bg_strings warnings; /* about the source; not written to files */
} bg_run;

bg_measurement *bg_run_find(const bg_run *run, const char *name);
/* Finds or appends, copying the name. The pointer holds until the next measurement is appended. */
bg_measurement *bg_run_entry(bg_arena *arena, bg_run *run, const char *name);
/* Adds or replaces with each of `more`'s measurements, which are shared rather than copied. */
void bg_run_absorb(bg_arena *arena, bg_run *run, const bg_run *more);

bg_metric *bg_metric_find(const bg_measurement *measurement, const char *name);
/* Its `time`; else its first metric; else NULL. */
const bg_metric *bg_main_metric(const bg_measurement *measurement);
/* Finds, or appends with no value, copying the strings. The pointer holds until the next append. */
bg_metric *bg_metric_entry(bg_arena *arena, bg_measurement *measurement, const char *name,
                           const char *unit, bool higher_is_better);
/* As bg_metric_entry(), for a metric that bg_standard_metric() knows. */
bg_metric *bg_metric_standard_entry(bg_arena *arena, bg_measurement *measurement, const char *name);

const bg_property *bg_property_find(bg_properties properties, const char *key);
/* Sets or replaces, copying the strings. */
void bg_property_set(bg_arena *arena, bg_properties *properties, bg_property property);

/* Writes a run file: in the run's order, one metric a line. */
void bg_run_write(bg_text *out, const bg_run *run);
void bg_machine_write(bg_json *json, const bg_machine *machine);
void bg_properties_write(bg_json *json, const char *key, bg_properties properties);
void bg_percentiles_write(bg_json *json, bg_percentiles percentiles);

#endif
