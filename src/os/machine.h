/* Describes this machine's processor, quota and memory. */
#ifndef BG_OS_MACHINE_H
#define BG_OS_MACHINE_H

#include "core/model/run.h"

/* Describes the class of this host. Nothing in the result identifies the host itself. */
bg_machine bg_this_machine(bg_arena *arena);
/* Returns the bytes that new processes could take without swapping, or 0 if that is unknown. */
double bg_available_memory(bg_arena *arena);
bool bg_cpu_frequency_varies(bg_arena *arena);

#endif
