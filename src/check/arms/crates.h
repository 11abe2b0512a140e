/* Copies a Rust project's compiled dependencies between arms, so that they are compiled once. */
#ifndef BG_CHECK_ARMS_CRATES_H
#define BG_CHECK_ARMS_CRATES_H

#include "check/cache/footprint.h"

/*
 * Copies to the tree `to` the packages from registries and git that a build in `from` has used, and
 * any Cargo.lock that `to` lacks. Cargo itself then decides what is still good. None of the
 * project's own packages is copied. *locks gets the paths of the lock files that were copied.
 */
int bg_copy_crates(bg_strings *locks, bg_arena *arena, const bg_footprint *build, const char *from,
                   const char *to, bg_error *err);

#endif
