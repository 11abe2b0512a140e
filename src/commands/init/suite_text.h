/* Writing a guessed suite as YAML. */
#ifndef BG_COMMANDS_INIT_SUITE_TEXT_H
#define BG_COMMANDS_INIT_SUITE_TEXT_H

#include "harness/common/guess.h"

/* Returns the commented file that `init` writes. */
const char *bg_suite_text(bg_arena *arena, const bg_guess *guess);
/* Returns a suite that has only one of the guess's entries, with no build and no warm-up. */
const char *bg_trial_text(bg_arena *arena, const bg_guess *guess, const bg_entry *entry);

#endif
