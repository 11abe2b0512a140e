#include "measure/pairing.h"

#include <math.h>

#include "measure/watch.h"

static int launch_watched(bg_execution *outcomes, bg_arena *arena, bg_job *jobs, size_t count,
                          bg_error *err)
{
    if (jobs->observation || bg_launcher_host(jobs->launcher)->writes)
        return bg_launch(outcomes, arena, jobs, count, err);
    bg_watch watches[BG_MOST_JOBS];
    for (size_t i = 0; i < count; i++)
        watches[i] = bg_watch_open(arena, &jobs[i]);
    if (bg_start(outcomes, arena, jobs, count, err) < 0)
        return -1;
    for (size_t last = 0; last < count; last++) {
        while (bg_is_running(&jobs[last])) {
            if (bg_await(outcomes, arena, jobs, count, watches[last].next_look, err) < 0)
                return -1;
            for (size_t i = last; i < count; i++)
                bg_watch_update(&watches[i]);
        }
        bg_watch_close(&watches[last], &outcomes[last]);
    }
    return 0;
}

const bg_pairing bg_sequential_pairing = {.launch = launch_watched};

static int launch_on_one_core(bg_execution *outcomes, bg_arena *arena, bg_job *jobs, size_t count,
                              bg_error *err)
{
    for (size_t i = 0; i < count; i++) {
        jobs[i].pinned = true;
        jobs[i].timeout *= (double)count;
    }
    if (launch_watched(outcomes, arena, jobs, count, err) < 0)
        return -1;
    for (size_t i = 0; i < count; i++) {
        outcomes[i].wall = outcomes[i].cpu;
        outcomes[i].queued = NAN;
    }
    return 0;
}

const bg_pairing bg_concurrent_pairing = {.together = true, .launch = launch_on_one_core};
