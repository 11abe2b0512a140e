/* A command of a suite. A shell adds time and memory, so it is left out where it can be. */
#ifndef BG_CORE_MODEL_COMMAND_H
#define BG_CORE_MODEL_COMMAND_H

#include "core/util/text.h"

/* A zeroed bg_command means that there is no command. */
typedef struct {
    const char *text; /* the line that a shell would read, for people and for comparing */
    bg_strings argv;  /* a plain command's own words; otherwise /bin/sh, -c and the text */
} bg_command;

/* Parses a shell command. It will be started without a shell if that makes no difference. */
bg_command bg_command_from_string(bg_arena *arena, const char *text);

#endif
