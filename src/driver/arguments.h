/* A harness's arguments, for drivers that must replace some: it would refuse them a second time. */
#ifndef BG_DRIVER_ARGUMENTS_H
#define BG_DRIVER_ARGUMENTS_H

#include "runner/runner.h"

/* Stands for the flag of a word that has none, such as a filter. */
#define BG_NO_FLAG "*"

typedef struct {
    const char *flag, *value; /* a switch has no value */
} bg_argument;
typedef BG_LIST(bg_argument) bg_arguments;

/* Here and below, a set of flags is a string with spaces between them: "-s --save-baseline". */
bool bg_is_among(const char *flag, const char *flags);

/* Removes a call's words from the `first` on, and returns them. The `valued` flags take a value. */
bg_arguments bg_take_arguments(bg_arena *arena, bg_call *call, size_t first, const char *valued);
/* The last argument with one of the flags, or NULL. */
const bg_argument *bg_find_argument(bg_arguments arguments, const char *flags);
bg_arguments bg_arguments_without(bg_arena *arena, bg_arguments arguments, const char *flags);
bg_call bg_call_with_arguments(bg_arena *arena, bg_call call, bg_arguments arguments);
/* Adds a flag, unless the user has given it. */
void bg_add_default(bg_arena *arena, bg_arguments *arguments, const char *flag, const char *value);

#endif
