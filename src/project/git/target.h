/* Finding the branch that a change is meant for. base.c chooses a commit from it. */
#ifndef BG_PROJECT_GIT_TARGET_H
#define BG_PROJECT_GIT_TARGET_H

#include "project/ci/service.h"
#include "project/git/internal.h"

typedef struct {
    bg_repo *repo;
    bg_arena *arena;
    bg_service service;
    const char *head, *subject;
    bool is_working_tree;
    bg_strings checked; /* the commits that earlier CI jobs are known to have judged */
    bg_strings parents; /* head's parents, whether or not the clone has them */
} bg_base_search;

/* Finds the target branch that a pull request names. It has no tip if the clone lacks it. */
int bg_find_target(bg_branch *out, const bg_base_search *search, bg_error *err);
/* The result has no name if the default branch cannot be found. */
bg_branch bg_find_default_branch(const bg_base_search *search);
/* In a fork, replaces *trunk with the original's default branch if head branched from it later. */
int bg_prefer_original(bg_branch *trunk, const bg_base_search *search, bg_error *err);
/* Fails if another branch has some of the commits since `base`, and so could be the target. */
int bg_check_no_other_target(const bg_base_search *search, const char *base, bg_error *err);

/* *out is always false in CI, where uncommitted changes are what an earlier step left behind. */
int bg_has_uncommitted_changes(bool *out, const bg_base_search *search, bg_error *err);

/* These say how to mend this clone and, in CI, later ones. A branch's name may be "*". */
const char *bg_advise_on_clone(const bg_base_search *search, const char *options,
                               const char *wanted);
const char *bg_advise_on_commit(const bg_base_search *search, const char *commit);
const char *bg_advise_on_branch(const bg_base_search *search, const char *name);

#endif
