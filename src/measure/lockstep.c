/* Gives turns to arms that ask for one at each row. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "measure/pairing.h"
#include "os/cores.h"
#include "os/files.h"
#include "protocol/lockstep.h"
#include "util/file.h"

typedef struct {
    int questions[2], answers[BG_MOST_JOBS][2];
    bg_arm_state states[BG_MOST_JOBS];
} lockstep;

static void answer(lockstep *all, size_t arm, int core, bool shared)
{
    unsigned char bytes[] = {(unsigned char)(core + 1), (unsigned char)((core + 1) >> 8), shared};
    bg_write_all(all->answers[arm][1], bytes, sizeof bytes);
    all->states[arm] = BG_BUSY;
}

static void answer_if_all_ask(lockstep *all, const bg_job *jobs, size_t count)
{
    bool shared = true;
    size_t next = count;
    for (size_t arm = count; arm-- > 0;) {
        if (!bg_is_running(&jobs[arm]))
            continue;
        if (all->states[arm] == BG_BUSY)
            return;
        shared &= all->states[arm] == BG_CAN_SHARE_CORE;
        next = all->states[arm] == BG_HAS_TIMED ? next : arm;
    }
    int core = next < count ? bg_core_for(jobs->core_seed) : -1;
    for (size_t arm = 0; arm < count; arm++)
        if (bg_is_running(&jobs[arm]) && (shared || next == count || arm == next))
            answer(all, arm, core, shared);
}

static int serve(lockstep *all, bg_execution *outcomes, bg_arena *arena, bg_job *jobs, size_t count,
                 bg_error *err)
{
    for (size_t arm = 0; arm < count; arm++) {
        BG_PUSH(arena, &jobs[arm].environment,
                bg_format(arena, "BENCHGATE_TURNS=%zu %s %s", arm,
                          bg_name_descriptor(getpid(), all->questions[1]).path,
                          bg_name_descriptor(getpid(), all->answers[arm][0]).path));
        jobs[arm].timeout *= (double)count;
    }
    if (bg_start(outcomes, arena, jobs, count, err) < 0)
        return -1;
    for (size_t arm = 0; arm < count; arm++) {
        while (bg_is_running(&jobs[arm])) {
            bg_alarm question = {.readable = all->questions[0]};
            if (bg_await(outcomes, arena, jobs, count, question, err) < 0)
                return -1;
            for (unsigned char asked; read(all->questions[0], &asked, 1) == 1;)
                all->states[asked / 4 % BG_MOST_JOBS] = (bg_arm_state)(asked % 4);
            answer_if_all_ask(all, jobs, count);
        }
    }
    return 0;
}

static void close_pipe(const int *ends)
{
    if (ends[1]) {
        close(ends[0]);
        close(ends[1]);
    }
}

static int launch_in_lockstep(bg_execution *outcomes, bg_arena *arena, bg_job *jobs, size_t count,
                              bg_error *err)
{
    lockstep all = {0};
    bool piped = pipe2(all.questions, O_CLOEXEC | O_NONBLOCK) == 0;
    for (size_t arm = 0; arm < count; arm++)
        piped = piped && pipe2(all.answers[arm], O_CLOEXEC) == 0;
    int status = piped ? serve(&all, outcomes, arena, jobs, count, err)
                       : bg_fail(err, "cannot make a pipe: %s; check `ulimit -n`", strerror(errno));
    close_pipe(all.questions);
    for (size_t arm = 0; arm < count; arm++)
        close_pipe(all.answers[arm]);
    return status;
}

const bg_pairing bg_lockstep_pairing = {
    .together = true, .in_turns = true, .launch = launch_in_lockstep};
