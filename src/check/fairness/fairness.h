/* Observes built arms, to show that each runs its own version and that nothing else differs. */
#ifndef BG_CHECK_FAIRNESS_FAIRNESS_H
#define BG_CHECK_FAIRNESS_FAIRNESS_H

#include "check/arms/arms.h"

/* A source file of the benchmark that the change edits. */
typedef struct {
    const char *path;
    bg_bytes text;
    bool is_only_built; /* Only the build read it, so it may be another benchmark's. */
} bg_own_source;
typedef BG_LIST(bg_own_source) bg_own_sources;

/* What observing the arms has shown. */
typedef struct {
    const char *leftover;   /* a clause on a stray file or the like, if one may matter */
    bool leftover_is_input; /* The leftover is an input, which a clean copy lacks too. */
    bool is_affected;       /* The change may affect what head did with that input. */
    bool objected;          /* Head may not be measured, so its result is an error. */
    bg_own_sources edited;
} bg_fairness;

/* Returns true and fills in *out if an earlier check's footprint proves all results skipped. */
bool bg_skip_by_recall(bg_comparison_outcome *out, bg_session *session, bg_arms *arms,
                       const bg_benchmark_comparison *comparison);

/*
 * Fills in the comparison's arms, and opens it as bg_comparison_open() does. With `may_retry`, it
 * starts afresh once if a problem may be chance, or may come from the working tree.
 */
int bg_open_fairly(bg_fairness *out, bg_measuring *measuring, bg_session *session, bg_arms *arms,
                   bg_benchmark_comparison *comparison, bool may_retry, bg_error *err);
void bg_add_fairness_notes(bg_comparison_outcome *outcome, bg_arena *arena, bg_arms *arms,
                           const bg_fairness *fairness, const bg_benchmark_comparison *comparison);
/* Moves head to a clean copy if possible, and restores every arm to what its build left. */
int bg_start_afresh(bg_arms *arms, bg_session *session, const char *why, bg_error *err);

#endif
