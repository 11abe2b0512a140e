/* What a check knows of the working tree. All of its suites share this. */
#ifndef BG_ARMS_WORKING_TREE_H
#define BG_ARMS_WORKING_TREE_H

#include "cache/cache.h"
#include "project/session.h"
#include "suite/suite.h"

/* Empty when zeroed. Paths start at its top. */
typedef struct {
    bool is_surveyed;
    bg_strings edits;    /* where it differed from HEAD before anything ran, through the user */
    bg_map committed;    /* those of them that HEAD has */
    bg_strings leavings; /* that benchmarks have written, in this check or an earlier one */

    /* The latest build in it. What that made is not stale for a suite that builds alike. */
    const bg_suite_file *built_suite;
    int64_t build_began; /* by bg_next_file_time() */
} bg_working_tree;

/* Call it before any command has run there. */
int bg_survey_working_tree(bg_working_tree *tree, bg_session *session, bg_error *err);
/* Notes the leavings in the cache, so that the next check does not take them for edits. */
void bg_remember_leavings(const bg_working_tree *tree, const bg_session *session);

/*
 * The edits, with the files inside submodules. Those that are not committed are left out if builds
 * or benchmarks are known to write them, since they did so in `other`. That may be an empty slot.
 */
int bg_list_edits(bg_strings *out, bg_arena *arena, const bg_working_tree *tree, bg_repo *repo,
                  const bg_slot *other, bg_error *err);

/* Whether a path under `top` belongs to installed packages, rather than to the project. */
bool bg_is_installed(bg_arena *arena, const char *top, const char *path);

#endif
