#include "runner/instructions.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/file.h"
#include "os/counter.h"
#include "runner/environment.h"

/* A command is given this many times its `timeout` under Valgrind. */
enum { VALGRIND_SLOWDOWN = 50 };

/* The two counters give different numbers. Their units differ, so those are never compared. */
bg_instruction_counter bg_find_instruction_counter(bg_arena *arena, const bg_host *host)
{
    if (bg_cpu_counts_instructions())
        return (bg_instruction_counter){.unit = "count"};
    const char *valgrind = bg_find_program(arena, host->environment, "/", "valgrind");
    return (bg_instruction_counter){valgrind ? BG_SIMULATED : NULL, valgrind};
}

/* Runtimes do work at random, and by the clock, unless they are told otherwise. */
static void make_repeatable(bg_job *job, bg_arena *arena, const bg_call *call)
{
    const char *settings[] = {"PYTHONHASHSEED=0", "GOMAXPROCS=1",
                              call->is_driven ? "GOGC=off" : NULL};
    bg_strings defaults = {settings, BG_COUNT(settings) - !call->is_driven, 0};
    job->environment = bg_environment_with(arena, defaults, job->environment);
    job->environment =
        bg_environment_prepend(arena, job->environment, "GODEBUG", "asyncpreemptoff=1", ',');
}

static void attach_counter(void *counter, pid_t held)
{
    *(int *)counter = bg_instruction_counter_open(held);
    kill(held, SIGCONT);
}

static int count_on_cpu(double *count, bg_execution *process, bg_arena *arena, bg_job job,
                        bg_error *err)
{
    int counter = -1;
    int status = bg_launch_attached(process, arena, job, attach_counter, &counter, err);
    *count = bg_instruction_counter_close(counter);
    return status;
}

/*
 * Each process leaves a file, which ends in its total. Valgrind counts again what a process did
 * before a fork, and loses what it did before an exec.
 */
static double add_up_files(bg_arena *arena, const char *folder)
{
    static const char label[] = "\nsummary:";
    bg_strings paths = {0};
    bg_files_under(&paths, arena, folder);
    double sum = paths.count ? 0 : NAN;
    BG_EACH(const char *, path, paths) {
        bg_bytes text;
        bg_error unreadable;
        const char *total = bg_file_read(&text, arena, *path, SIZE_MAX / 2, &unreadable) == 0
                                ? strstr(text.data, label)
                                : NULL;
        sum += total ? strtod(total + strlen(label), NULL) : NAN;
    }
    return sum;
}

static int simulate(double *count, bg_execution *process, bg_arena *arena, bg_job job,
                    const char *valgrind, const char *folder, bg_error *err)
{
    const char *files = bg_replace(arena, folder, "%", "%%");
    const char *words[] = {
        valgrind,
        "--tool=cachegrind",
        "--cache-sim=no",
        "--quiet",
        "--vgdb=no",
        "--trace-children=yes",
        bg_format(arena, "--cachegrind-out-file=%s/%%p", files),
    };
    bg_strings argv = {words, BG_COUNT(words), 0};
    BG_EACH(const char *, word, job.argv)
        BG_PUSH(arena, &argv, *word);
    job.argv = argv;
    job.timeout *= VALGRIND_SLOWDOWN;
    if (bg_folder_make(arena, folder, err) < 0 || bg_launch(process, arena, &job, 1, err) < 0)
        return -1;
    *count = add_up_files(arena, folder);
    return bg_remove(folder, err);
}

int bg_count_instructions(bg_instruction_count *out, bg_instruction_counter counter,
                          bg_runner *runner, bg_arena *arena, bg_call call, const char *folder,
                          bg_error *err)
{
    bg_sample prepared = {0};
    if (call.prepared && bg_runner_prepare(&prepared, runner, arena, err) < 0)
        return -1;
    *out = (bg_instruction_count){NAN, prepared.failure};
    if (out->failure)
        return 0;

    bg_job job = bg_runner_job(runner, arena, &call);
    make_repeatable(&job, arena, &call);
    bg_outdate_output(&call);
    bg_execution process;
    if ((counter.valgrind ? simulate(&out->count, &process, arena, job, counter.valgrind,
                                     bg_path(arena, folder, "instructions"), err)
                          : count_on_cpu(&out->count, &process, arena, job, err)) < 0)
        return -1;
    if (process.failure)
        out->failure = bg_format(arena, "under %s, the command %s",
                                 counter.valgrind ? "Valgrind" : "the counter", process.failure);
    else if (isnan(out->count))
        out->failure =
            counter.valgrind
                ? "a process was killed before Valgrind gave its count; let all of them end"
                : "the CPU's counter missed part of the run; stop other profilers, and "
                  "keep to one kind of core with taskset";
    return 0;
}
