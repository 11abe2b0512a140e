/* Prepares a CI service's clone for a check. Nothing else in benchgate fetches. */
#ifndef BG_COMMANDS_FETCH_HISTORY_H
#define BG_COMMANDS_FETCH_HISTORY_H

#include "core/util/text.h"

/*
 * Returns the command that runs ci/fetch-history, ending in NULL. Without `operands`, the script
 * gets what the service says of this build.
 */
bg_strings bg_fetch_history_command_line(bg_arena *arena, bg_strings operands);

#endif
