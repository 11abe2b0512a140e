/* Charges each stack to one of the project's functions, and builds the profile from that. */
#ifndef BG_CHECK_EXPLAIN_ATTRIBUTION_H
#define BG_CHECK_EXPLAIN_ATTRIBUTION_H

#include "check/explain/differences.h"
#include "core/model/profile.h"

/* Whether the functions that surely gained account for most of the result's gain. */
bool bg_is_explained(bg_arena *scratch, const bg_stack_comparison *comparison);
/*
 * Fills in the functions and the stacks, with copies. `changed` has the files that the change
 * touches. `in_depth` lists more functions, sure or not, and cuts no stack short.
 */
void bg_fill_profile(bg_profile *out, bg_arena *arena, const bg_stack_comparison *comparison,
                     const bg_map *changed, bool in_depth);

#endif
