#include "measure/round.h"

#include <math.h>

#include "runner/metrics.h"

/* Up to a page of padding gives the stack any alignment. A seed picks the core and the turns. */
enum { PAGE = 4096, CORE_SEEDS = 1 << 20 };

/* All arms share each round's random placement, so that none keeps a lucky stack or core. */
typedef struct {
    const char *padding; /* a variable's value, whose size moves the stack */
    size_t core_seed;
} placement;

static placement draw_placement(bg_arena *arena, bg_random *random, size_t arms)
{
    bg_text padding = {.arena = arena};
    bg_text_repeat(&padding, '0', 1 + bg_random_below(random, PAGE));
    return (placement){padding.data, arms > 1 ? 1 + bg_random_below(random, CORE_SEEDS) : 0};
}

static void use_cpu_time(bg_sample *sample, bg_arena *arena, const bg_call *call)
{
    BG_EACH(bg_measurement, each, sample->reported.measurements) {
        bg_metric *time = bg_metric_find(each, BG_TIME);
        const bg_metric *cpu = bg_metric_find(each, BG_CPU_TIME);
        if (time && cpu) {
            time->value = cpu->value;
            time->samples = cpu->samples;
        } else if (time && !sample->failure) {
            bg_sample_fail(sample, arena, call,
                           bg_format(arena,
                                     "gave no usable results: '%.200s' has no CPU time, which "
                                     "`pairing: concurrent` compares; give pytest "
                                     "--benchmark-timer=time.process_time, or pair it sequentially",
                                     each->name));
        }
    }
}

static void keep_sample(bg_arm_round *arm, bg_arena *arena, size_t step, const bg_sample *sample)
{
    arm->failure = sample->failure;
    arm->output = sample->output;
    arm->processes[step] = sample->process;
    if (!sample->failure)
        bg_metrics_reported(&arm->results, arena, arm->runner->benchmark, &sample->reported,
                            &sample->process);
}

/* Launches one step of every arm together: their first stages, say. */
static int run_step(bg_arm_round *arms, size_t count, size_t step, const bg_pairing *pairing,
                    placement place, bg_arena *arena, bg_error *err)
{
    BG_LIST(bg_arm_round *) running = {0};
    bg_job *jobs = BG_NEW(arena, bg_job, count);
    int64_t since = 0;
    for (bg_arm_round *arm = arms; arm < arms + count; arm++) {
        if (arm->failure || step >= arm->calls.count)
            continue;
        bg_call call = arm->calls.items[step];
        bg_sample prepared = {0};
        if (call.prepared && bg_runner_prepare(&prepared, arm->runner, arena, err) < 0)
            return -1;
        keep_sample(arm, arena, step, &prepared);
        const bg_runner *runner = arm->runner;
        if (!arm->failure && runner->benchmark->size)
            arm->failure = bg_metrics_sized(&arm->results, arena, runner->benchmark, runner->root);
        if (arm->failure || runner->benchmark->size)
            continue;
        if (!step && runner->service)
            arm->service_before = bg_service_processes(runner->service, arena);
        bg_call_set(arena, &call, "BENCHGATE_PADDING", place.padding);
        jobs[running.count] = bg_runner_job(arm->runner, arena, &call);
        jobs[running.count].core_seed = place.core_seed;
        BG_PUSH(arena, &running, arm);
        int64_t outdated = bg_outdate_output(&call);
        since = outdated > since ? outdated : since;
    }

    bg_execution *processes = BG_NEW(arena, bg_execution, count);
    if (running.count && pairing->launch(processes, arena, jobs, running.count, err) < 0)
        return -1;
    for (size_t i = 0; i < running.count; i++) {
        bg_arm_round *arm = running.items[i];
        const bg_call *call = &arm->calls.items[step];
        bg_sample sample = bg_runner_read(arm->runner, arena, call, processes[i], since);
        if (arm->cpu_time)
            use_cpu_time(&sample, arena, call);
        if (arm->runner->service) {
            arm->service_after = bg_service_processes(arm->runner->service, arena);
            bg_runner_check_service(&sample, arm->runner, arena);
            sample.process.queued = NAN; /* It may have queued behind its own service. */
        }
        keep_sample(arm, arena, step, &sample);
    }
    return 0;
}

static bool is_timed(const bg_arm_round *arm)
{
    return !arm->failure && !arm->runner->benchmark->harness && !arm->runner->benchmark->size;
}

/* Time spent queueing for a core is taken off for all arms or for none, or it would favour one. */
static void add_times(bg_arm_round *arms, size_t count, bg_arena *arena)
{
    bool less_queueing = true;
    for (const bg_arm_round *arm = arms; arm < arms + count; arm++)
        for (size_t step = 0; step < arm->calls.count; step++)
            less_queueing &= is_timed(arm) && !isnan(arm->processes[step].queued);
    for (bg_arm_round *arm = arms; arm < arms + count; arm++)
        if (is_timed(arm))
            bg_metrics_timed(&arm->results, arena, arm->runner->benchmark, arm->processes,
                             less_queueing);
}

int bg_run_round(bg_arm_round *arms, size_t count, const bg_pairing *pairing, bg_random *random,
                 bg_arena *arena, bg_error *err)
{
    placement place = draw_placement(arena, random, count);
    size_t steps = 0, at_once = pairing->together ? count : 1;
    for (bg_arm_round *arm = arms; arm < arms + count; arm++) {
        arm->processes = BG_NEW(arena, bg_execution, arm->calls.count);
        steps = arm->calls.count > steps ? arm->calls.count : steps;
    }
    for (size_t first = 0; first < count; first += at_once)
        for (size_t step = 0; step < steps; step++)
            if (run_step(arms + first, at_once, step, pairing, place, arena, err) < 0)
                return -1;
    add_times(arms, count, arena);
    for (bg_arm_round *arm = arms; arm < arms + count; arm++)
        if (arm->runner->service && !arm->failure)
            bg_metrics_served(&arm->results, arena, arm->runner->benchmark, arm->service_before,
                              arm->service_after);
    return 0;
}
