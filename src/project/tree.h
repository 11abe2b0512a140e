/*
 * Reads the project's files from a commit, or from the working tree if the commit is NULL. Paths
 * are absolute. A file outside the repository has no history, so every commit sees it as it is.
 */
#ifndef BG_PROJECT_TREE_H
#define BG_PROJECT_TREE_H

#include "project/project.h"

/* Returns a file's path in a commit, which may be from before the project moved, or else NULL. */
const char *bg_tree_path(const bg_project *project, const char *commit, const char *path);
/* Reports whether a commit has suites where the project has them now. */
bool bg_tree_has_suites(const bg_project *project, const char *commit);
/* out->data is NULL where there is no such file. */
int bg_tree_read(bg_bytes *out, const bg_project *project, const char *commit, const char *path,
                 size_t limit, bg_error *err);
/* Lists the paths of the files in a folder that have the given ending, sorted. */
int bg_tree_list(bg_strings *out, const bg_project *project, const char *commit, const char *folder,
                 const char *ending, bg_error *err);
/* Names a file for messages: "suites/core.yaml", or "1a2b3c4d5e:suites/core.yaml". */
const char *bg_tree_origin(const bg_project *project, const char *commit, const char *path);

#endif
