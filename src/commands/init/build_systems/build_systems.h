/* Finds the benchmarks that a project's build system makes, whichever harness they use. */
#ifndef BG_COMMANDS_INIT_BUILD_SYSTEMS_BUILD_SYSTEMS_H
#define BG_COMMANDS_INIT_BUILD_SYSTEMS_BUILD_SYSTEMS_H

#include "harness/common/guess.h"

/* A guess with no entries says that there are none. */
bg_guess bg_find_cargo_benchmarks(const bg_survey *survey);
bg_guess bg_find_cmake_benchmarks(const bg_survey *survey);
bg_guess bg_find_meson_benchmarks(const bg_survey *survey);
bg_guess bg_find_make_benchmarks(const bg_survey *survey);

/* Returns the commands that the Makefile gives for a target, or "". */
const char *bg_make_recipe(const bg_survey *survey, const char *target);

#endif
