/* Says why results fail, by profiling them. It changes no verdict. */
#ifndef BG_EXPLAIN_EXPLAIN_H
#define BG_EXPLAIN_EXPLAIN_H

#include "arms/arms.h"

/* One for a whole check. Fill in the first four fields. */
typedef struct {
    bg_session *session;
    const char *base, *head; /* commits; head's is NULL for the working tree */
    bool in_depth;           /* results that pass are profiled too, and for longer */

    double spent;    /* ns of profiling */
    size_t profiled; /* results, in depth */
    bool has_files;
    bg_map files, changed; /* the repository's, and those that the change touches */
} bg_explainer;

/* Gives the results their profiles. Where every result passes, it costs nothing. */
void bg_explain(bg_explainer *explainer, const bg_measuring *measuring,
                bg_comparison_outcome *outcome);

#endif
