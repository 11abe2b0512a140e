/* Comparing built arms, with proof that each ran its own version and that nothing else differed. */
#ifndef BG_FAIRNESS_FAIRNESS_H
#define BG_FAIRNESS_FAIRNESS_H

#include "arms/arms.h"

/* A file of the benchmark's own that the change edits. */
typedef struct {
    const char *path;
    bg_bytes text;
    bool is_only_built; /* The build read it, so it may well be another benchmark's. */
} bg_own_source;
typedef BG_LIST(bg_own_source) bg_own_sources;

/* What observing the arms has shown. */
typedef struct {
    const char *leftover;   /* a clause on what in the working tree may matter, or NULL */
    bool leftover_is_input; /* so a clean copy would lack it too */
    bool is_reached;        /* Then: the change may bear on what head did with that input. */
    bool objected;          /* to measuring head, which then has an error as its result */
    bg_own_sources edited;
} bg_fairness;

/* Fills in *out without running anything, if an earlier check's observation proves all skipped. */
bool bg_skip_by_recall(bg_comparison_outcome *out, bg_session *session, bg_arms *arms,
                       const bg_benchmark_comparison *comparison);

/*
 * As bg_comparison_open(), and fills in the comparison's arms. If it `may_retry`, it starts afresh
 * once where what it saw may be chance, or the working tree's doing.
 */
int bg_open_fairly(bg_fairness *out, bg_measuring *measuring, bg_session *session, bg_arms *arms,
                   bg_benchmark_comparison *comparison, bool may_retry, bg_error *err);
void bg_add_fairness_notes(bg_comparison_outcome *outcome, bg_arena *arena, bg_arms *arms,
                           const bg_fairness *fairness, const bg_benchmark_comparison *comparison);
/* Puts head in a clean copy if it can be, and makes every arm again what its build left. */
int bg_start_afresh(bg_arms *arms, bg_session *session, const char *why, bg_error *err);

#endif
