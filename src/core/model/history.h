/* Recorded values along first-parent history. */
#ifndef BG_CORE_MODEL_HISTORY_H
#define BG_CORE_MODEL_HISTORY_H

#include <stdbool.h>
#include <stdint.h>

#include "core/util/arena.h"

#define BG_HISTORY_FORMAT "benchgate-history"
enum { BG_HISTORY_VERSION = 1 };

typedef struct {
    const char *id, *subject;
    int64_t time; /* seconds since 1970 */
} bg_history_commit;

typedef struct {
    size_t commit;   /* an index into the history's commits */
    double value;    /* the value on the whole series' scale, on which paired ratios hold */
    double recorded; /* the value as the baseline file has it */
    bool is_paired;  /* It was measured beside an earlier point. */
} bg_point;

/* Where a series moved to a new level. */
typedef struct {
    size_t point;         /* the first point at the new level */
    double before, after; /* the two levels */
    double ratio;         /* the ratio of the costs, so above 1 is worse */
    const char *accepted; /* the reason that an acceptance gives for the shift, or NULL */
    bool is_paired;       /* The two commits were measured side by side, and clearly differ. */
} bg_shift;

/* One metric of one benchmark on one machine. */
typedef struct {
    const char *suite, *machine, *name, *metric, *unit;
    bool higher_is_better;
    BG_LIST(bg_point) points; /* at least one point, oldest first */
    BG_LIST(bg_shift) shifts;
    double ratio; /* the overall change in cost, or NaN */
    bool strays;  /* The latest point is off its level, but it is too early to call it a shift. */
} bg_series;

typedef struct {
    BG_LIST(bg_history_commit) commits; /* the commits that changed a baseline, oldest first */
    BG_LIST(bg_series) series;          /* sorted by suite, then machine, then benchmark */
    bg_strings warnings;
} bg_history;

#endif
