/* A Rust project's dependencies are compiled once, and each further arm starts from a copy. */
#ifndef BG_ARMS_CRATES_H
#define BG_ARMS_CRATES_H

#include "cache/footprint.h"

/*
 * Copies to the tree `to` the packages from registries and git that a build in `from` has used, and
 * any Cargo.lock that `to` lacks. Cargo itself then decides what is still good. None of the
 * project's own packages is copied. *locks gets the paths of the lock files that were copied.
 */
int bg_copy_crates(bg_strings *locks, bg_arena *arena, const bg_footprint *build, const char *from,
                   const char *to, bg_error *err);

#endif
