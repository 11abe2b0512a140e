/* A machine's speed changes within a second, so long commands are interleaved far more finely. */
#include <math.h>
#include <signal.h>

#include "measure/pairing.h"
#include "os/machine.h"
#include "os/processes.h"
#include "util/clock.h"
#include "util/random.h"
#include "util/units.h"

/* Lengths vary, so that nothing periodic always falls into one arm's turns. */
static const double SHORTEST_TURN = 5 * BG_MILLISECOND, LONGEST_TURN = 15 * BG_MILLISECOND;
/* How soon a waiting arm is looked at again. */
static const int64_t RECHECK = 500000;
/* Threads that get less than this of the core time they want count as held up by other programs. */
static const double LEAST_SHARE = 0.85;

/* Nanoseconds, summed over an arm's turns. */
typedef struct {
    double time;
    double queued; /* by its main thread */
    double busy;   /* of the turns in which it was not found waiting */
    double wanted; /* core time, in those */
} turn_totals;

typedef struct {
    bg_execution *outcomes;
    bg_arena *arena;
    const bg_job *jobs;
    size_t count;
    double cpu_limit;
    turn_totals totals[BG_MOST_JOBS];
    bool only_computes; /* every turn so far ended with exactly one thread wanting a core */
} turns;

static int take_turn(turns *all, size_t arm, double length, bg_error *err)
{
    turn_totals *own = &all->totals[arm];
    pid_t group = all->outcomes[arm].pid;
    int64_t queued = bg_scheduling_of(group).queued;
    int64_t started = bg_now(), end = started + (int64_t)length;
    bg_runnable runnable = {0};
    size_t looks = 0;
    kill(-group, SIGCONT);
    while (bg_is_running(&all->jobs[arm])) {
        if (bg_now() >= end) {
            runnable = bg_runnable_in(group);
            looks++;
            all->only_computes &=
                runnable.threads == 1 || (!runnable.threads && kill(group, 0) < 0);
            if (runnable.threads) {
                own->queued += (double)(bg_scheduling_of(group).queued - queued);
                kill(-group, SIGSTOP);
                break;
            }
            /* A sleep would run on while its arm was stopped, so a waiting arm keeps its turn. */
            end = bg_now() + RECHECK;
        }
        if (bg_await(all->outcomes, all->arena, all->jobs, all->count, (bg_alarm){.until = end},
                     err) < 0)
            return -1;
    }
    double time = bg_since(started);
    own->time += time;
    if (runnable.threads && looks == 1) {
        own->busy += time;
        own->wanted +=
            time * fmin(fmin((double)runnable.threads, (double)runnable.cores), all->cpu_limit);
    }
    return 0;
}

/*
 * Threads also queue behind each other, so the kernel's count is no use. Instead their CPU time is
 * set against what they wanted. A small shortfall may be the program's own, in waking its threads.
 */
static double queueing_of_threads(const turn_totals *own, double cpu)
{
    return cpu < LEAST_SHARE * own->wanted ? own->busy * (1 - cpu / own->wanted) : NAN;
}

/* Where nothing waits or runs in parallel, CPU time is the same thing, less the neighbours. */
static void set_times(const turns *all)
{
    for (size_t arm = 0; arm < all->count; arm++) {
        const turn_totals *own = &all->totals[arm];
        bg_execution *outcome = &all->outcomes[arm];
        outcome->wall = all->only_computes ? outcome->cpu : own->time;
        outcome->queued = all->only_computes       ? NAN
                          : isnan(outcome->queued) ? queueing_of_threads(own, outcome->cpu)
                                                   : own->queued;
    }
}

static int launch_in_turns(bg_execution *outcomes, bg_arena *arena, bg_job *jobs, size_t count,
                           bg_error *err)
{
    for (size_t arm = 0; arm < count; arm++) {
        jobs[arm].held = true;
        jobs[arm].timeout *= (double)count;
    }
    if (bg_start(outcomes, arena, jobs, count, err) < 0)
        return -1;

    turns all = {
        outcomes, arena, jobs, count, bg_this_machine(arena).cpu_limit, .only_computes = true};
    bg_random random = {jobs->core_seed};
    for (bool any = true; any;) {
        double length = SHORTEST_TURN + bg_random_unit(&random) * (LONGEST_TURN - SHORTEST_TURN);
        any = false;
        for (size_t arm = 0; arm < count; arm++) {
            if (bg_is_running(&jobs[arm]) && take_turn(&all, arm, length, err) < 0)
                return -1;
            any |= bg_is_running(&jobs[arm]);
        }
    }
    set_times(&all);
    return 0;
}

static int launch_in_turns_on_one_core(bg_execution *outcomes, bg_arena *arena, bg_job *jobs,
                                       size_t count, bg_error *err)
{
    for (size_t arm = 0; arm < count; arm++)
        jobs[arm].pinned = true;
    return launch_in_turns(outcomes, arena, jobs, count, err);
}

const bg_pairing bg_turns_pairing = {.together = true, .in_turns = true, .launch = launch_in_turns};
const bg_pairing bg_one_core_turns_pairing = {
    .together = true, .in_turns = true, .launch = launch_in_turns_on_one_core};
