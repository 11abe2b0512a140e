/*
 * A machine's speed changes within a second, so the arms of a round are started together and run in
 * short turns. An arm's clock stands still while the others run.
 */
#include <math.h>
#include <stdatomic.h>

#include "core/util/clock.h"
#include "core/util/random.h"
#include "core/util/units.h"
#include "measure/own_clock.h"
#include "measure/pairing.h"
#include "measure/watch.h"
#include "os/cores.h"
#include "os/machine.h"

/* Lengths vary, so that nothing periodic always falls into one arm's turns. */
static const double SHORTEST_TURN = 2 * BG_MILLISECOND, LONGEST_TURN = 6 * BG_MILLISECOND;
/* An arm that is waiting is looked at again after this many ns, a small part of a turn. */
static const int64_t RECHECK_DELAY = 500000;
/* Looking at every thread takes a while, so it is done at only one stop in this many. */
enum { THOROUGH_EVERY = 4 };

typedef struct {
    bg_own_clock clock;
    bg_watch watch;
    double time; /* the ns that have passed on the arm's own clock */
    size_t stops, stops_on_own_clock;

    /* The rest describes the arm's last turn. */
    int64_t stopped_at; /* when the turn ended, by bg_now() */
    double length;      /* the turn's length in ns */
    bg_demand demand;
} arm;

typedef struct {
    bg_execution *outcomes;
    bg_arena *arena;
    const bg_job *jobs;
    size_t count;
    int core; /* The cores of one virtual machine differ in speed, so the arms share this one. */
    double cpu_limit;
    arm arms[BG_MOST_JOBS];
} turns;

/* Returns the ns of the arm's last turn that went to other programs, or to the machine's host. */
static double time_lost(const turns *all, arm *own)
{
    double used = bg_family_used(&own->watch.family);
    double wanted = fmin((double)own->demand.busy_threads, all->cpu_limit);
    /* The arm may have been queueing behind processes of its own that were not seen. */
    if (own->watch.family.has_changed)
        return 0;
    return fmax(0, own->demand.busy_threads ? own->length - used / fmax(1, wanted)
                                            : fmin(own->demand.queued, own->length - used));
}

/* Returns when the turn began. */
static int64_t resume(turns *all, arm *own)
{
    bg_family *family = &own->watch.family;
    bg_shared_clock *clock = own->clock.shared;
    if (!own->stops) {
        bg_family_find(family);
        int64_t now = bg_now();
        bg_family_continue(family, -1);
        return now;
    }
    double lost = time_lost(all, own);
    own->time -= lost;
    own->stops_on_own_clock += bg_family_give_clocks(family, clock->lag);
    /* Lost time is not taken off a clock that the arm has read, since it must not go back. */
    bool was_read = bg_family_read_go_clock(family);
    was_read |= atomic_exchange(&clock->was_read, false);
    int64_t now = bg_now();
    clock->lag += now - own->stopped_at + (was_read ? 0 : (int64_t)lost);
    bg_family_set_go_clocks(family, clock->lag);
    bg_family_continue(family, all->core);
    return now;
}

/* A wait for the disk would go on while its arm was stopped, so a waiting arm keeps its turn. */
static bool try_to_stop(arm *own, int64_t started, bool has_waited)
{
    bg_family *family = &own->watch.family;
    own->demand = bg_family_poll(family, own->stops % THOROUGH_EVERY == 0);
    if (!family->running.count) { /* A new process has to be found before it is seen running. */
        bg_family_find(family);
        bg_family_poll(family, true);
    }
    if (!family->running.count)
        return false;
    bg_family_stop(family);
    own->stopped_at = bg_now();
    own->stops++;
    own->length = (double)(own->stopped_at - started);
    own->time += own->length;
    own->demand = has_waited ? (bg_demand){0} : own->demand;
    return true;
}

/* The arms run the same row side by side, so an arm that has finished more rows waits. */
static bool is_ahead(const turns *all, size_t index)
{
    for (size_t other = 0; other < all->count; other++)
        if (bg_is_running(&all->jobs[other]) &&
            bg_rows_ended(&all->jobs[other]) < bg_rows_ended(&all->jobs[index]))
            return true;
    return false;
}

static int take_turn(turns *all, size_t index, double length, bg_error *err)
{
    arm *own = &all->arms[index];
    const bg_job *job = &all->jobs[index];
    int64_t started = resume(all, own), end = started + (int64_t)length;
    for (bool has_waited = false;;) {
        if (bg_await(all->outcomes, all->arena, all->jobs, all->count, end, err) < 0)
            return -1;
        if (!bg_is_running(job)) {
            own->time += fmax(0, (double)(all->outcomes[index].ended - started));
            return 0;
        }
        if (own->time + bg_since(started) > job->timeout)
            bg_time_out(job, all->outcomes[index].pid);
        bool is_due = bg_now() >= end || is_ahead(all, index);
        bool has_stopped = is_due && try_to_stop(own, started, has_waited);
        bg_watch_update(&own->watch);
        if (has_stopped)
            return 0;
        has_waited |= is_due;
        end = is_due ? bg_now() + RECHECK_DELAY : end;
    }
}

static int take_turns(turns *all, bg_error *err)
{
    bg_random random = {all->jobs->core_seed};
    for (bool any = true; any;) {
        double length = SHORTEST_TURN + bg_random_unit(&random) * (LONGEST_TURN - SHORTEST_TURN);
        any = false;
        for (size_t index = 0; index < all->count; index++) {
            if (bg_is_running(&all->jobs[index]) && !is_ahead(all, index) &&
                take_turn(all, index, length, err) < 0)
                return -1;
            any |= bg_is_running(&all->jobs[index]);
        }
    }
    return 0;
}

static void finish(turns *all, size_t index)
{
    arm *own = &all->arms[index];
    bg_execution *outcome = &all->outcomes[index];
    bg_family_continue(&own->watch.family, -1); /* The command may have left processes behind. */
    bg_watch_close(&own->watch, outcome);
    outcome->wall = own->time;
    outcome->queued = NAN;
    /* The first stop may come before the clock's library is loaded. */
    outcome->saw_its_stops = 2 * own->stops_on_own_clock + 1 < own->stops;
}

static int launch_in_turns(bg_execution *outcomes, bg_arena *arena, bg_job *jobs, size_t count,
                           bg_error *err)
{
    turns all = {outcomes,
                 arena,
                 jobs,
                 count,
                 bg_core_for(jobs->core_seed),
                 .cpu_limit = bg_this_machine(arena).cpu_limit};
    int status = 0;
    for (size_t index = 0; status == 0 && index < count; index++) {
        jobs[index].held = jobs[index].takes_turns = true;
        all.arms[index].watch = bg_watch_open(arena, &jobs[index]);
        status = bg_own_clock_open(&all.arms[index].clock, &jobs[index], arena, err);
    }
    if (status == 0 && (status = bg_start(outcomes, arena, jobs, count, err)) == 0) {
        /* We join the arms' core, since a virtual machine wakes an idle one slowly and unevenly. */
        bg_move_to_core(all.core, true);
        status = take_turns(&all, err);
        if (all.core >= 0)
            bg_unpin();
        for (size_t index = 0; index < count; index++)
            finish(&all, index);
    }
    for (size_t index = 0; index < count; index++)
        bg_own_clock_close(&all.arms[index].clock);
    return status;
}

const bg_pairing bg_turns_pairing = {.together = true, .launch = launch_in_turns};
