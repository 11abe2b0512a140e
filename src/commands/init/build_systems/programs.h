/* Telling which of a C++ project's programs are benchmarks, and how a suite runs them. */
#ifndef BG_COMMANDS_INIT_BUILD_SYSTEMS_PROGRAMS_H
#define BG_COMMANDS_INIT_BUILD_SYSTEMS_PROGRAMS_H

#include "harness/common/guess.h"

typedef struct {
    const char *target;        /* the name by which the build system builds the program */
    const char *path;          /* the program's path from the root */
    bg_strings sources;        /* paths that are absolute or start at the root */
    bg_strings libraries;      /* the linker's arguments, if the build system lists them */
    const bg_harness *harness; /* the harness that bg_select_benchmarks() has found in it */
} bg_executable;
typedef BG_LIST(bg_executable) bg_executables;

/* Returns a file of the project that uses one of the harnesses for C++, or NULL. */
const char *bg_find_benchmark_source(const bg_survey *survey);
/* Returns the programs that are benchmarks. They all have the same harness. */
bg_executables bg_select_benchmarks(const bg_survey *survey, bg_executables all);
/* Adds an entry for one of the programs that bg_select_benchmarks() returned. */
void bg_guess_add_executable(bg_guess *guess, const bg_survey *survey,
                             const bg_executable *program);

#endif
