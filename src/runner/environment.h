/* Environments, as lists of NAME=VALUE. */
#ifndef BG_RUNNER_ENVIRONMENT_H
#define BG_RUNNER_ENVIRONMENT_H

#include "core/util/text.h"

const char *bg_environment_get(bg_strings environment, const char *name);
/* Returns a new list, in which `settings` replace or join the variables of `environment`. */
bg_strings bg_environment_with(bg_arena *arena, bg_strings environment, bg_strings settings);
/*
 * Returns the environment of a suite's command. It adds BENCHGATE_ROOT, PWD and the suite's
 * `settings`, in whose values ${NAME} stands for a variable that was already set.
 */
bg_strings bg_environment_for(bg_arena *arena, bg_strings inherited, const char *root,
                              const char *folder, bg_strings settings);

/* An arm's checkout and the working tree that it stands in for. The working tree's is zeroed. */
typedef struct {
    const char *tree, *working_tree;
} bg_checkout;

/* Redirects the variables that would make a checkout use another arm's code or build folder. */
bg_strings bg_environment_apart(bg_arena *arena, bg_strings environment, bg_checkout checkout);
/* Returns a new list, in which `value` comes before whatever the variable held. */
bg_strings bg_environment_prepend(bg_arena *arena, bg_strings environment, const char *name,
                                  const char *value, char separator);
/* Returns the file that a shell in `folder` would run for `name`, or NULL. */
const char *bg_find_program(bg_arena *arena, bg_strings environment, const char *folder,
                            const char *name);

#endif
