/* A suite, as it is guessed from a project's files or from a command. */
#ifndef BG_HARNESS_COMMON_GUESS_H
#define BG_HARNESS_COMMON_GUESS_H

#include "core/model/figure.h"
#include "harness/common/ecosystems.h"

/* A standing says what becomes of an entry whose trial fails. */
typedef enum {
    BG_DECLARED,    /* It is the project's own benchmark, so it stays for the user to mend. */
    BG_TENTATIVE,   /* It may be no benchmark of the project's, so it gives way to what works. */
    BG_LAST_RESORT, /* It is tentative, and is tried only if nothing before it has worked. */
} bg_standing;

/* An entry is one benchmark. Any string but `name` and `run` may be NULL. */
typedef struct {
    const char *name, *run, *dir, *format, *output;
    bg_strings env; /* settings of the form NAME=VALUE */
    bg_figures figures;
    const char *stand_in; /* what is timed for want of a benchmark, such as "the tests" */
    bool
        always_driven; /* As written, it would be slow or misleading, so it gets `drive: always`. */
    bg_standing standing;

    /* A finder may leave these two to its guess. */
    const char *evidence, *build;
    const char *exclusion; /* its detector's, if it was found rather than given by the user */
    bool wants_packages;   /* The build is to install the arm's own Python packages first. */

    const char *unreadable;    /* why what the entry seems to measure cannot be read */
    const char *likely_format; /* the format in which it probably prints */
    const char *slow_row;      /* a row that `run` has been made to leave out */
    const char *left_out;      /* why the entry is written only as a comment */
} bg_entry;

/* Any of the strings may be NULL. */
typedef struct {
    const char *evidence; /* the file that the guess rests on */
    const char *build;
    bg_strings env;
    BG_LIST(bg_entry) entries;
} bg_guess;

/* Adds an entry, under another name if its own is taken. */
void bg_guess_add(bg_guess *guess, bg_arena *arena, bg_entry entry);
/* Adds the entries of another guess, each of which then carries its own build and evidence. */
void bg_guess_absorb(bg_guess *guess, bg_arena *arena, bg_guess part);

#endif
