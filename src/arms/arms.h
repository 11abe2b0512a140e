/* The arms of one suite's check, built; and the baseline that goes with them. */
#ifndef BG_ARMS_ARMS_H
#define BG_ARMS_ARMS_H

#include "arms/build.h"
#include "arms/changes.h"
#include "comparison/comparison.h"
#include "plan/plan.h"
#include "project/baseline.h"

/* Empty when zeroed. */
typedef struct {
    bg_mode mode;
    bg_working_tree *working_tree;
    bg_platform platform;
    bg_build builds[BG_ARMS]; /* an arm that stays out has no root */
    bg_build_request requests[BG_ARMS];
    const bg_run *recorded; /* the base's baseline for this machine, or NULL */
    const bg_run *next;     /* head's, where head changes the suite's baselines; or NULL */
    bg_baseline_changes baseline_changes;
    bg_acceptances unrecorded; /* in stored mode, the base's that are newer than `recorded` */
    bool base_has_moved_on;    /* in stored mode, from the code that `recorded` is of */
    const char *baseline_commit;

    const char *suite, *base;
    bg_changes changes;      /* from the base to head, in paired mode */
    int64_t began, ended;    /* of all the builds, by bg_next_file_time() */
    bg_build in_place;       /* head's build in the working tree, while a copy stands in for it */
    const char *why_copied;  /* a clause; NULL until a copy has been tried */
    bg_strings shared_files; /* outside their trees, that the builds are known to fight over */
    bg_strings notes, warnings;
} bg_arms;

/* Fills in *arms, which has its mode and `working_tree` already. Release it in every case. */
int bg_arms_build(bg_arms *arms, bg_session *session, const bg_plan *plan,
                  const bg_suite_plan *suite_plan, bg_error *err);
/* Fills in `changes`, for arms that were built one by one. */
int bg_arms_find_changes(bg_arms *arms, bg_session *session, bg_error *err);
void bg_arms_release(bg_arms *arms, bg_session *session);

#endif
