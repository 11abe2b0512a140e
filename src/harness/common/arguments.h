/* Takes a harness's arguments apart, so that a driver can replace a flag, not repeat it. */
#ifndef BG_HARNESS_COMMON_ARGUMENTS_H
#define BG_HARNESS_COMMON_ARGUMENTS_H

#include "runner/runner.h"

/* This stands for the flag of a word that has none, such as a filter. */
#define BG_NO_FLAG "*"

typedef struct {
    const char *flag, *value; /* The value of a switch is NULL. */
} bg_argument;
typedef BG_LIST(bg_argument) bg_arguments;

/*
 * Removes a call's words from the `first` on, and returns them. The `valued` flags take a value.
 * Sets of flags are written as for bg_is_among().
 */
bg_arguments bg_take_arguments(bg_arena *arena, bg_call *call, size_t first, const char *valued);
bool bg_has_argument(bg_arguments arguments, const char *flag);
bg_arguments bg_arguments_without(bg_arena *arena, bg_arguments arguments, const char *flags);
bg_call bg_call_with_arguments(bg_arena *arena, bg_call call, bg_arguments arguments);
/* Removes the `replaced` flags, and adds one in their place. A driver sets its filter this way. */
void bg_replace_arguments(bg_arena *arena, bg_arguments *arguments, const char *replaced,
                          const char *flag, const char *value);
/* Adds a flag, unless the user has given it. */
void bg_add_default(bg_arena *arena, bg_arguments *arguments, const char *flag, const char *value);

#endif
