/* Finds the commit that made a benchmark slower or bigger, or else faster or smaller. */
#ifndef BG_COMMANDS_BISECT_H
#define BG_COMMANDS_BISECT_H

#include "core/model/report.h"
#include "project/session.h"

typedef struct {
    const char *name, *good, *bad; /* `bad` is NULL for HEAD. */
    const char *metric;            /* NULL selects whichever metric got worse. */
} bg_bisect_request;

typedef struct {
    bg_commit commit;
    const char *against; /* the commit that it was compared with */
    bg_ratio cost;
    const char *trouble; /* why it could not be measured, or NULL */
} bg_probe;

/* Costs are always the later commit's over the earlier one's. */
typedef struct {
    const char *outcome; /* "found", "ambiguous", "gradual", "uncertain" or "none" */
    const char *metric;
    bg_ratio total, step;
    BG_LIST(bg_commit) suspects; /* the possible culprits; just one when found */
    BG_LIST(bg_commit) merges;   /* the merges that brought them in, outermost first */
    const char *why_no_further;  /* why the search stopped at a merge, if it did */
} bg_bisect_answer;

typedef struct {
    const char *name, *good, *bad;
    bg_bisect_answer slowdown;
    bg_bisect_answer speedup; /* This has an outcome only if there is no slowdown. */
    BG_LIST(bg_probe) probes; /* the comparisons, in the order they were made */
    bg_report report;         /* the last comparison in the search for a slowdown */
} bg_bisection;

/* *out holds the probes so far even after an error. */
int bg_bisect(bg_bisection *out, bg_session *session, const bg_bisect_request *request,
              bg_error *err);

#endif
