#include "runner/heap_count.h"

#include "os/programs.h"
#include "runner/environment.h"
#include "runner/metrics.h"

typedef struct {
    bg_runner *runner;
    bg_calls stages;
    bg_heap_counts *counts;
    const char **gaps;  /* why a stage has no counts, or NULL */
    const char *broken; /* why no further stage can run, or NULL */
    bg_heap_probe *probe;
    bool died;
} counted_arm;

static bool start_probe(bg_job *job, counted_arm *arm, bg_arena *arena, size_t stage)
{
    bg_error why;
    if (!arm->broken && bg_heap_probe_open(&arm->probe, arena, &why) < 0)
        arm->broken = bg_copy(arena, why.message);
    arm->gaps[stage] = arm->broken;
    if (arm->broken)
        return false;
    bg_call call = arm->stages.items[stage];
    call.settings = bg_heap_probe_environment(
        arm->probe, bg_environment_get(arm->runner->environment, BG_PRELOAD_VARIABLE));
    *job = bg_runner_job(arm->runner, arena, &call);
    job->timeout *= 2; /* Counting slows the command. */
    return true;
}

static void read_probe(counted_arm *arm, bg_arena *arena, size_t stage, const bg_execution *process)
{
    bg_error why;
    if (process->program &&
        bg_heap_probe_read(&arm->counts[stage], arm->probe, process->program, &why) < 0)
        arm->gaps[stage] = bg_copy(arena, why.message);
    else if (process->failure)
        arm->gaps[stage] = bg_format(arena, "under the counter, the command %s", process->failure);
    arm->died = process->failure && !process->timed_out;
    arm->broken = process->failure ? arm->gaps[stage] : NULL;
}

static int count_stage(counted_arm *arms, size_t count, size_t stage, bg_arena *arena,
                       bg_error *err)
{
    counted_arm *running[BG_MOST_JOBS];
    bg_job jobs[BG_MOST_JOBS];
    bg_execution processes[BG_MOST_JOBS];
    size_t started = 0;
    for (counted_arm *arm = arms; arm < arms + count; arm++)
        if (stage < arm->stages.count && start_probe(&jobs[started], arm, arena, stage))
            running[started++] = arm;
    int status = started ? bg_launch(processes, arena, jobs, started, err) : 0;
    for (size_t i = 0; i < started; i++) {
        if (status == 0)
            read_probe(running[i], arena, stage, &processes[i]);
        bg_heap_probe_close(running[i]->probe);
    }
    return status;
}

static int count_stages(counted_arm *counted, bg_runner *const *arms, size_t count, bg_arena *arena,
                        bg_error *err)
{
    size_t most_stages = 0;
    for (size_t i = 0; i < count; i++) {
        bg_sample prepared;
        if (bg_runner_prepare(&prepared, arms[i], arena, err) < 0)
            return -1;
        bg_calls stages = bg_runner_calls(arms[i], arena);
        counted[i] = (counted_arm){arms[i],
                                   stages,
                                   BG_NEW(arena, bg_heap_counts, stages.count),
                                   BG_NEW(arena, const char *, stages.count),
                                   prepared.failure,
                                   NULL,
                                   false};
        most_stages = stages.count > most_stages ? stages.count : most_stages;
    }
    for (size_t stage = 0; stage < most_stages; stage++)
        if (count_stage(counted, count, stage, arena, err) < 0)
            return -1;
    return 0;
}

int bg_count_heap(bg_run *out, bg_runner *const *arms, size_t count, bg_arena *arena, bg_error *err)
{
    counted_arm counted[BG_MOST_JOBS];
    if (count_stages(counted, arms, count, arena, err) < 0)
        return -1;
    /* An arm that died runs once more, since without counts its heap would not be gated. */
    for (size_t i = 0; i < count; i++)
        if (counted[i].died && count_stages(&counted[i], &arms[i], 1, arena, err) < 0)
            return -1;
    for (size_t i = 0; i < count; i++)
        bg_metrics_counted(&out[i], arena, arms[i]->benchmark, counted[i].counts, counted[i].gaps);
    return 0;
}
