/* Finding suites, in the working tree (a NULL commit) or in a commit. */
#ifndef BG_PROJECT_SOURCE_H
#define BG_PROJECT_SOURCE_H

#include "project/project.h"
#include "project/suite/suite.h"

typedef struct {
    const char *name, *path;
    bg_bytes text;
    const bg_suite_file *file; /* NULL where the commit has no such suite, or a broken one */
    const char *broken;        /* the error from parsing the suite, or NULL */
} bg_suite_source;
typedef BG_LIST(bg_suite_source) bg_sources;

/* Loads every suite in the suites folder, broken ones included. */
int bg_sources_all(bg_sources *out, const bg_project *project, const char *commit, bg_error *err);
/* Loads the suites that the operands name, or else all. Fails if one is absent or broken. */
int bg_sources_load(bg_sources *out, const bg_project *project, const char *commit,
                    bg_strings operands, bg_error *err);
/* Loads another commit's version of a suite. out->text.data is NULL if that commit lacks it. */
int bg_source_at(bg_suite_source *out, const bg_project *project, const char *commit,
                 const bg_suite_source *suite, bg_error *err);

/* Returns a warning about suites that lie in subfolders and so are not run, or NULL. */
const char *bg_nested_suites(const bg_project *project, const char *commit);

/* Returns the benchmark that a result comes from, or NULL. */
const bg_benchmark *bg_owner_of(bg_arena *scratch, const bg_suite_file *suite, const char *result);
/* Reports whether the filters pick the benchmark, or could pick one of its results. */
bool bg_filter_wants(bg_arena *scratch, bg_strings globs, const char *suite,
                     const bg_benchmark *benchmark);
bool bg_filter_wants_any(bg_arena *scratch, bg_strings globs, const bg_suite_source *suite);
int bg_nothing_matches(bg_arena *arena, bg_strings globs, bg_error *err);

#endif
