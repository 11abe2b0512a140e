/* What a bg_suite holds. */
#ifndef BG_LIBRARY_REGISTRY_H
#define BG_LIBRARY_REGISTRY_H

#include "library/timing.h"

typedef struct {
    bg_routine routine;
    /* The baseline is either another benchmark or two figures, in which 0 means unknown. */
    const char *reference;
    double baseline_time, baseline_peak;
} bg_registered;

struct bg_suite {
    bg_arena *arena;
    bg_arena *comparison; /* the arena of the latest comparison */
    BG_LIST(bg_registered) benchmarks;
    bg_map index;
    bg_properties context;
    const char *group;
    const bg_timing_plan *sample_plan; /* the timing of one sample in a comparison */
    bg_error error;
    bool broken; /* A call that users need not check has failed, as `error` says. */
};

/* Fails with the nearest name where there is no such benchmark. */
int bg_registry_find(bg_registered **out, const bg_suite *suite, const char *name, bg_error *err);
int bg_registry_require_some(const bg_suite *suite, bg_error *err);
/* As bg_time_routine(), with the suite's context. */
void bg_registry_time(bg_run *run, bg_arena *arena, const bg_suite *suite,
                      const bg_routine *routine, const bg_timing_plan *plan);

#endif
