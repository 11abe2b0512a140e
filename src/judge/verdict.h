/* The one place where measurements become a verdict. */
#ifndef BG_JUDGE_VERDICT_H
#define BG_JUDGE_VERDICT_H

#include "model/policy.h"
#include "model/report.h"
#include "stats/estimate.h"

/* Everything known about one result. Only `head` and `policy` are required. */
typedef struct {
    const bg_measurement *head, *base;
    const bg_measurement *baseline_arm;  /* the baseline commit, measured again */
    const bg_measurement *recorded;      /* in the base's baseline file */
    const bg_measurement *next_recorded; /* in stored mode: in the file that replaces that one */
    const bg_policy *policy;
    bg_acceptances acceptances; /* this change's */
    bg_acceptances unrecorded;  /* in stored mode: earlier changes', newer than `recorded` */

    bool paired;           /* the samples were taken in rounds, one of each arm */
    bool base_had_it;      /* so an error in `base` is the row's own, and not the whole run's */
    bool is_row;           /* of a harness that is driven */
    bool must_fail_twice;  /* so this is one of two measurements that share the risk */
    size_t rounds_to_fail; /* that the first of them took, where this is the second; or 0 */
    bool cut_short;        /* sampling was stopped, so there may be too few samples for a verdict */
    size_t comparisons;    /* how many results share the check's risk of a false failure */
    bool minor;            /* a stage under 1% of its pipeline, which cannot fail */
    bool base_has_moved_on; /* in stored mode: it holds other code than was recorded */
    bool rerecorded;        /* head changes the suite's baselines */
    const char *changed;    /* how head changed the benchmark's definition, or NULL */
    double seconds;         /* spent on these samples */
} bg_evidence;

/* Whether more samples could still change a verdict. In order of need. */
typedef enum {
    BG_SETTLED,
    BG_PASSING, /* a failure is ruled out, but it is not plain which other verdict fits */
    BG_OPEN,
    BG_SUSPECT,   /* well over the line, though not firmly */
    BG_PREMATURE, /* over the line, on too few samples to let any verdict stand */
} bg_certainty;

typedef struct {
    bg_certainty timed;   /* of metrics sampled in every round */
    bg_certainty counted; /* of exact metrics, which may come from runs of their own */
    bool fails;           /* firmly, so that no further sample would change that */
} bg_certainties;

/*
 * Fills *out afresh with the name, verdict, message, notes and findings. It borrows strings from
 * the evidence. The verdict is the one that stands if sampling ends now.
 */
bg_certainties bg_judge(bg_result *out, bg_arena *arena, const bg_evidence *evidence);
/* Gives a result the verdict of its worst finding, unless it has a worse one already. */
void bg_take_worst(bg_result *result);
/* Turns a result's failures or its loss into `accepted`, and adds what allows that. */
void bg_accept_result(bg_acceptance *acceptance, bg_arena *arena, bg_result *result);
/* Makes a result that has vanished `accepted`, if an acceptance allows that. */
void bg_let_go(bg_result *result, bg_acceptances acceptances);
/* The acceptances, and one more that allows each pipeline what its accepted stages add to it. */
bg_acceptances bg_with_totals(bg_arena *arena, bg_acceptances acceptances, const bg_run *base,
                              const bg_run *baseline_arm);
/* A result that rests on no measurement: one that was skipped, say. */
bg_result bg_plain_result(const char *suite, const char *name, bg_verdict verdict,
                          const char *message);

#endif
