/* Turns a compiler's names for a function and its file into those that a person uses. */
#ifndef BG_MEASURE_PROFILE_NAMES_H
#define BG_MEASURE_PROFILE_NAMES_H

#include "measure/profile/frame.h"
#include "runner/runner.h"

/* Makes the frames of one arm. Fill in the first three fields. */
typedef struct {
    bg_arena *arena;
    const char *tree;    /* the arm's checkout of the repository */
    const bg_map *files; /* the repository's files, by their paths in it */
    bg_frames mangled;   /* the frames that await bg_demangle() */
} bg_namer;

/* The frame's origin is BG_OWN if `file`, which may be NULL, is tracked; else `otherwise`. */
bg_frame *bg_name_frame(bg_namer *namer, const char *name, const char *file, size_t line,
                        bg_origin otherwise);
/* Guesses the origin of a symbol in the project's program that has no debug information. */
bg_origin bg_origin_by_name(const char *symbol);
/* Demangles C++ and Rust names, if binutils is installed. Errors are those of bg_launch(). */
int bg_demangle(bg_namer *namer, bg_runner *runner, bg_error *err);

#endif
