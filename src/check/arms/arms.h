/* Builds the arms of one suite's check, and loads the baselines that go with them. */
#ifndef BG_CHECK_ARMS_ARMS_H
#define BG_CHECK_ARMS_ARMS_H

#include "check/arms/build.h"
#include "check/arms/changes.h"
#include "check/comparison/comparison.h"
#include "check/plan/plan.h"
#include "project/baseline.h"

/* One suite's arms. A zeroed struct is empty. */
typedef struct {
    bg_mode mode;
    bg_working_tree *working_tree;
    bg_platform platform;
    bg_build builds[BG_ARMS]; /* An arm that is not measured has no root. */
    bg_build_request requests[BG_ARMS];
    const bg_run *recorded; /* the base's baseline for this machine, if it has one */
    const bg_run *next;     /* head's baseline, if the change records a new one */
    bg_baseline_changes baseline_changes;
    bg_acceptances unrecorded; /* in stored mode, the base's acceptances since `recorded` */
    bool base_has_moved_on;    /* In stored mode, the base's code is newer than `recorded`. */
    const char *baseline_commit;

    const char *suite, *base;
    bg_changes changes;      /* what head changes, in paired mode */
    int64_t began;           /* the start of all builds, by bg_next_file_time() */
    bg_build in_place;       /* head's build in the working tree, while a copy stands in for it */
    const char *why_copied;  /* why head was copied, as a clause; NULL until it is tried */
    bg_strings shared_files; /* files outside the trees that the builds overwrite */
    bg_strings asides, notes, warnings;
} bg_arms;

/* Builds *arms, which has its mode and `working_tree` set. Release it even after an error. */
int bg_arms_build(bg_arms *arms, bg_session *session, const bg_plan *plan,
                  const bg_suite_plan *suite_plan, bg_error *err);
/* Fills in `changes`, for arms that were built one by one. */
int bg_arms_find_changes(bg_arms *arms, bg_session *session, bg_error *err);
void bg_arms_release(bg_arms *arms, bg_session *session);

#endif
