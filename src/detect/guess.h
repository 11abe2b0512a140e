/* A suite, as it is guessed from a project's files or from a command. */
#ifndef BG_DETECT_GUESS_H
#define BG_DETECT_GUESS_H

#include "detect/survey.h"

/* One benchmark. Any string but `name` and `run` may be NULL. */
typedef struct {
    const char *name, *run, *dir, *format, *output;
    bg_strings env;       /* NAME=VALUE */
    const char *stand_in; /* what is timed for want of a benchmark: "the tests" */
} bg_entry;

typedef struct {
    const char *evidence; /* the file that the guess rests on, or NULL */
    const char *build;    /* or NULL */
    bg_strings env;
    BG_LIST(bg_entry) entries;
    /* A harness that they seem to run, and whose results have not been read; or NULL. */
    const char *unreadable;
    const char *likely_format; /* the one that it should print, or NULL where it has none */
} bg_guess;

/* Adds an entry, under another name if its own is taken. */
void bg_guess_add(bg_guess *guess, bg_arena *arena, bg_entry entry);
/* Adds a Google Benchmark program, given its path from the root. */
void bg_guess_add_gbench(bg_guess *guess, bg_arena *arena, const char *program);
/* Whether a source file is written for Google Benchmark. */
bool bg_is_gbench_source(const bg_survey *survey, const char *path);

/* Each finds the benchmarks of one harness. A guess with no entries says that there are none. */
bg_guess bg_find_cargo_benchmarks(const bg_survey *survey);
bg_guess bg_find_go_benchmarks(const bg_survey *survey);
bg_guess bg_find_cmake_benchmarks(const bg_survey *survey);
bg_guess bg_find_meson_benchmarks(const bg_survey *survey);
bg_guess bg_find_make_benchmarks(const bg_survey *survey);
bg_guess bg_find_pytest_benchmarks(const bg_survey *survey);
bg_guess bg_find_asv_benchmarks(const bg_survey *survey);
bg_guess bg_find_vitest_benchmarks(const bg_survey *survey);
bg_guess bg_find_jmh_benchmarks(const bg_survey *survey);

/* The commands that the Makefile gives for a target, or "". */
const char *bg_make_recipe(const bg_survey *survey, const char *target);
/* The options, each after a space, that undo what pytest's `addopts` would spoil. */
const char *bg_pytest_corrections(const bg_survey *survey);
/* Makes each arm import its own code, where the project has a src layout. */
void bg_add_python_path(bg_entry *entry, const bg_survey *survey);
/* Makes asv import each arm's own code, and print whole names. Returns what it needs once first. */
const char *bg_prepare_asv(bg_entry *entry, const bg_survey *survey);
/* The options, after a space, with which the project's version of vitest writes its results. */
const char *bg_vitest_options(const bg_survey *survey);
/* The command that installs a package's dependencies. */
const char *bg_node_install(const bg_survey *survey);

#endif
