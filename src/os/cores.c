#include "os/cores.h"

#include <sched.h>

#include "os/processes.h"

/* Asked once, since it is not known while this process is pinned. */
static const cpu_set_t *usable_cores(void)
{
    static cpu_set_t cores;
    if (!CPU_COUNT(&cores) && sched_getaffinity(0, sizeof cores, &cores) < 0)
        CPU_SET(0, &cores);
    return &cores;
}

size_t bg_core_count(void)
{
    return (size_t)CPU_COUNT(usable_cores());
}

int bg_core_for(size_t seed)
{
    static bg_hazard moving;
    if (!seed || !bg_are_harmless(&moving, bg_unpin))
        return -1;
    size_t skipped = seed % bg_core_count();
    for (size_t core = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET(core, usable_cores()) && skipped-- == 0)
            return (int)core;
    return -1;
}

void bg_move_to_core(int core, bool pinned)
{
    if (core < 0 || bg_core_count() == 1)
        return;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)core, &one);
    sched_setaffinity(0, sizeof one, &one);
    if (!pinned)
        bg_unpin();
}

void bg_unpin(void)
{
    sched_setaffinity(0, sizeof(cpu_set_t), usable_cores());
}
