/* Trying a guessed suite once, before it is written: the build, and one run of each entry. */
#ifndef BG_SETUP_TRIAL_H
#define BG_SETUP_TRIAL_H

#include "detect/guess.h"
#include "project/session.h"

typedef struct {
    size_t results;
    double build_time, run_time; /* ns */
    bool interrupted;
    const char *failure, *output; /* the first, and the end of what it printed; or NULL */
    const char *remedy;           /* where the failure is a familiar one; or NULL */
    bg_strings untracked;         /* lines for .gitignore, which cover the files that it left */
    bg_strings restored;          /* the files that a benchmark overwrote, and that are put back */
    bg_strings copies;    /* of the old content of files that a benchmark may have changed */
    bg_strings rewritten; /* the other committed files that it changed or deleted */
} bg_trial;

/* An entry that turns out to be a harness gets its format, or sets guess->unreadable. */
bg_trial bg_try_suite(bg_guess *guess, bg_session *session, const bg_survey *survey,
                      const char *name);

#endif
