/* Trying a guessed suite once, before it is written: the build, and one run of each entry. */
#ifndef BG_COMMANDS_INIT_TRIAL_H
#define BG_COMMANDS_INIT_TRIAL_H

#include "harness/common/guess.h"
#include "project/session.h"

typedef struct {
    size_t results;
    double build_time, run_time; /* durations in ns */
    bool interrupted;
    const char *failure, *output; /* the first failure and the end of its output, or NULL */
    const char *remedy;           /* advice on a familiar failure, or NULL */
    bg_strings untracked;         /* .gitignore lines for the files that the trial left */
    bg_strings restored;          /* the files that a benchmark overwrote, and that are put back */
    bg_strings copies;    /* copies of the old content of files that a benchmark may have changed */
    bg_strings rewritten; /* the other committed files that the trial changed or deleted */
} bg_trial;

/* The files that git does not ignore, and the files that differ from HEAD. */
typedef struct {
    bg_strings unignored, changed;
} bg_tree_listing;

bg_tree_listing bg_list_tree(bg_project *project);

/*
 * An entry that turns out to be a harness gets its format, or sets guess->unreadable. The files
 * that were left or changed are found by comparing the tree with `before`.
 */
bg_trial bg_try_suite(bg_guess *guess, bg_session *session, const bg_survey *survey,
                      const char *name, bg_tree_listing before);

#endif
