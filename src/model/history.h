/* Recorded values along first-parent history. */
#ifndef BG_MODEL_HISTORY_H
#define BG_MODEL_HISTORY_H

#include <stdbool.h>
#include <stdint.h>

#include "util/arena.h"

#define BG_HISTORY_FORMAT "benchgate-history"
enum { BG_HISTORY_VERSION = 1 };

typedef struct {
    const char *id, *subject;
    int64_t time; /* seconds since 1970 */
} bg_history_commit;

typedef struct {
    size_t commit;   /* an index into the history's commits */
    double value;    /* on the scale of the whole series, so that paired ratios hold */
    double recorded; /* as its baseline has it */
    bool is_paired;  /* It was measured beside an earlier point. */
} bg_point;

/* Where a series moved to a new level. */
typedef struct {
    size_t point;         /* the first at the new level */
    double before, after; /* the two levels */
    double ratio;         /* of costs: above 1 is worse */
    const char *accepted; /* the reason given for it, or NULL */
    bool is_paired;       /* The two commits were measured side by side, and clearly differ. */
} bg_shift;

/* One metric of one benchmark on one machine. */
typedef struct {
    const char *suite, *machine, *name, *metric, *unit;
    bool higher_is_better;
    BG_LIST(bg_point) points; /* oldest first; at least one */
    BG_LIST(bg_shift) shifts;
    double ratio; /* the overall change in cost, or NaN */
    bool strays;  /* the latest point is off its level: too early to call a shift or an outlier */
} bg_series;

typedef struct {
    BG_LIST(bg_history_commit) commits; /* those that changed a baseline, oldest first */
    BG_LIST(bg_series) series;          /* by suite, then machine, then benchmark */
    bg_strings warnings;
} bg_history;

#endif
