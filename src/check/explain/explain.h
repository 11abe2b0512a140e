/* Says why results fail, by profiling them. It changes no verdict. */
#ifndef BG_CHECK_EXPLAIN_EXPLAIN_H
#define BG_CHECK_EXPLAIN_EXPLAIN_H

#include "check/arms/arms.h"

/* One explainer serves a whole check. Fill in the first four fields. */
typedef struct {
    bg_session *session;
    const char *base, *head; /* the commits; `head` is NULL for the working tree */
    bool in_depth;           /* Results that pass are profiled too, and for longer. */

    double spent;    /* the time spent profiling, in ns */
    size_t profiled; /* how many results have been profiled in depth */
    bool has_files;
    bg_map files, changed; /* the repository's files, and the changed ones */
} bg_explainer;

/* Gives the results their profiles. Where every result passes, it costs nothing. */
void bg_explain(bg_explainer *explainer, const bg_measuring *measuring,
                bg_comparison_outcome *outcome);

#endif
