/* Reads and writes the files under baselines/: SUITE/MACHINE.json and SUITE/accepted/NAME.json. */
#ifndef BG_PROJECT_BASELINE_H
#define BG_PROJECT_BASELINE_H

#include "core/model/run.h"
#include "project/source.h"

const char *bg_baseline_folder(const bg_project *project, const char *suite);
const char *bg_baseline_path(const bg_project *project, const char *suite, const char *machine);
const char *bg_acceptance_folder(const bg_project *project, const char *suite);

/*
 * A NULL commit stands for the working tree. *out is NULL if there is no such baseline, not even
 * under the name that an earlier release gave this machine.
 */
int bg_baseline_load(const bg_run **out, const bg_project *project, const char *commit,
                     const char *suite, const char *machine, bg_error *err);
int bg_baseline_machines(bg_strings *out, const bg_project *project, const char *commit,
                         const char *suite, bg_error *err);

/* A place says where one side keeps a suite's baselines, since renaming the suite moves them. */
typedef struct {
    const char *commit, *suite;
} bg_baseline_place;

/* These are the changes that head makes to a suite's baselines. */
typedef struct {
    bg_acceptances acceptances; /* head's acceptances that the base does not hold yet */
    bool rerecorded;            /* A file differs from the base's, so drift starts afresh. */
    bool abandoned;             /* The base has baselines, and head has none. */
} bg_baseline_changes;

int bg_baseline_changes_load(bg_baseline_changes *out, const bg_project *project,
                             bg_baseline_place base, bg_baseline_place head, bg_error *err);

/* An age says how far a baseline lags behind a commit. An unknown age counts as outdated. */
typedef struct {
    const char *commit; /* the commit that last wrote the baseline, or NULL */
    bool is_outdated;   /* Files other than baselines have changed since that commit. */
    const char *description;
} bg_baseline_age;

bg_baseline_age bg_baseline_age_of(const bg_project *project, bg_baseline_place place,
                                   const char *machine, const bg_run *baseline);
/* Finds whether two commits differ in more than baselines. */
int bg_differ_in_code(bool *out, const bg_project *project, const char *old, const char *new,
                      bg_error *err);

/*
 * Writes `fresh` into the working tree's baseline for its machine, and keeps the entries that it
 * has no figures for. `complete` says that no filter hid any results of the benchmarks it has.
 */
int bg_baseline_update(const bg_project *project, const bg_suite_source *suite, const bg_run *fresh,
                       bool complete, bg_error *err);

#endif
