#include "os/cores.h"

#include <sched.h>

#include "os/processes.h"

/* The kernel is asked only once, because it hides the other cores while this process is pinned. */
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

/* No thread has the id -1, so the second call does nothing. */
static void try_moving(void)
{
    bg_unpin();
    sched_setscheduler(-1, sched_getscheduler(0), &(struct sched_param){0});
}

int bg_core_for(size_t seed)
{
    static bg_hazard moving;
    if (!seed || !bg_are_harmless(&moving, try_moving))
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

bg_guided bg_guide_to_core(pid_t thread, int core)
{
    bg_guided guided = {0};
    cpu_set_t one = {0};
    if (!thread || core < 0 ||
        sched_getaffinity(thread, sizeof guided.allowed, &guided.allowed) < 0 ||
        !CPU_ISSET((size_t)core, &guided.allowed) || CPU_COUNT(&guided.allowed) == 1)
        return guided;
    guided.thread = thread;
    guided.had_default_policy = sched_getscheduler(thread) == SCHED_OTHER;
    /* A batch thread takes no core from another when it wakes. */
    if (guided.had_default_policy)
        sched_setscheduler(thread, SCHED_BATCH, &(struct sched_param){0});
    CPU_SET((size_t)core, &one);
    sched_setaffinity(thread, sizeof one, &one);
    return guided;
}

void bg_stop_guiding(const bg_guided *guided)
{
    if (guided->thread)
        sched_setaffinity(guided->thread, sizeof guided->allowed, &guided->allowed);
    if (guided->had_default_policy)
        sched_setscheduler(guided->thread, SCHED_OTHER, &(struct sched_param){0});
}
