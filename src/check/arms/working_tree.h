/* Tells the user's edits in the working tree from what builds and benchmarks have written. */
#ifndef BG_CHECK_ARMS_WORKING_TREE_H
#define BG_CHECK_ARMS_WORKING_TREE_H

#include "check/cache/cache.h"
#include "project/session.h"
#include "project/suite/suite.h"

/* All suites of a check share this. Paths start at the tree's top. A zeroed struct is empty. */
typedef struct {
    bool is_surveyed;
    bg_strings edits;   /* the files in which the user's tree differs from HEAD */
    bg_map committed;   /* the files in HEAD, if anything has changed */
    bg_strings outputs; /* the files that benchmarks wrote, in any check */

    /* The suite last built here. Its products are fresh for any suite with the same build. */
    const bg_suite_file *built_suite;
    int64_t build_began; /* when that build began, by bg_next_file_time() */
} bg_working_tree;

/* Fills in *tree. Call it before any command has run in the working tree. */
int bg_survey_working_tree(bg_working_tree *tree, bg_session *session, bg_error *err);
/* Notes the benchmarks' outputs in the cache, so that no later check takes them for edits. */
void bg_remember_outputs(const bg_working_tree *tree, const bg_session *session);

/*
 * Lists the edits, including the files inside submodules. An uncommitted file is left out if a
 * build or a benchmark wrote it in the slot `other`, which may be empty.
 */
int bg_list_edits(bg_strings *out, bg_arena *arena, const bg_working_tree *tree, bg_repo *repo,
                  const bg_slot *other, bg_error *err);

/* Whether a path under `top` belongs to installed packages, rather than to the project. */
bool bg_is_installed(bg_arena *arena, const char *top, const char *path);

#endif
