/* Guessing from a project's files how to build it, and what to measure. */
#ifndef BG_DETECT_DETECT_H
#define BG_DETECT_DETECT_H

#include "detect/guess.h"

/* The guess has at least one entry. */
bg_guess bg_detect_project(const bg_survey *survey);
/* A guess whose only entry is the user's own, with a build that suits it. */
bg_guess bg_detect_build(bg_survey *survey, bg_entry entry);

#endif
