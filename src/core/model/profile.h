/* Which functions a result's cost lies in, in the base and in head. */
#ifndef BG_CORE_MODEL_PROFILE_H
#define BG_CORE_MODEL_PROFILE_H

#include <stdbool.h>

#include "core/util/arena.h"

/* Costs are for one operation, and include the libraries that the function calls. */
typedef struct {
    const char *name;
    const char *file; /* its path from the repository's root, or NULL */
    size_t line;      /* its line, or 0 where that is unknown */
    double base, head;
    bg_strings callees; /* the libraries' functions in which much of the gain lies */
    const char *caller; /* the caller on whose behalf it gained, if it has several; or NULL */
    bool waiting;       /* Most of the gain is spent off the CPU. */
    bool changed;       /* The change touches the function's file. */
    bool within_noise;  /* Noise could explain the gain, so only `explain` lists it. */
} bg_profile_function;

typedef struct {
    const char *frames; /* the functions, outermost first, with semicolons between */
    double base, head;  /* what was spent with exactly this stack */
} bg_profile_stack;

/* A NULL `metric` means that no profile was taken. */
typedef struct {
    const char *metric, *unit;
    BG_LIST(bg_profile_function) functions; /* sorted with the largest gain first */
    BG_LIST(bg_profile_stack) stacks;       /* sorted by their frames */
    const char *note; /* why no function is named, or what would improve the profile */
} bg_profile;

enum { BG_TIME_PROFILE, BG_MEMORY_PROFILE, BG_PROFILES };

/* The keys of a result's profiles in a JSON report. */
#define BG_PROFILE_KEYS             \
    {                               \
        "profile", "memory_profile" \
    }

#endif
