#include "os/observer.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/effects.h"
#include "os/files.h"
#include "os/processes.h"
#include "os/tracer.h"
#include "util/clock.h"
#include "util/file.h"

/* Each call stops its thread twice, so a command that makes very many is let go. */
enum { MOST_CALLS = 50000, MOST_FURTHER_SHELL_CALLS = 20000 };
enum { SYSTEM_CALL_STOP = SIGTRAP | 0x80 };

typedef bg_observed_thread thread;

struct bg_observer {
    bg_arena *arena; /* the observing thread's alone, until it has ended */
    pid_t leader;
    pthread_t tracer;
    bool tracing, giving_up;
    atomic_bool stop, stopped;
    BG_LIST(thread) threads; /* that are alive */
    size_t threads_started, forks, stops_to_sleep;
    double demand; /* ns that threads spent on a core or queueing for one */
    bg_effects effects;
    uint32_t architecture; /* of the first call, which is that of our own launcher */
    bg_observation *seen;
};

static bool is_shell(const char *executable)
{
    static const char *const shells[] = {"sh", "dash", "bash", "ash", "ksh", "zsh", "busybox"};
    for (size_t i = 0; i < BG_COUNT(shells); i++)
        if (bg_equal(bg_path_name(executable), shells[i]))
            return true;
    return false;
}

static bool was_started_by_tool(const bg_observer *o, pid_t id)
{
    pid_t process = o->seen->tools.count ? bg_process_of(id) : 0;
    pid_t starter = process && process == id ? bg_parent_of(id) : process;
    BG_EACH(const thread, each, o->threads)
        if (each->id == starter)
            return each->is_of_tool;
    return false;
}

static thread *find_thread(bg_observer *o, pid_t id)
{
    BG_EACH(thread, each, o->threads)
        if (each->id == id)
            return each;
    o->threads_started++;
    /* The leader has yet to run its program, which may be a shell. */
    bool shell = id == o->leader || is_shell(bg_process_program(o->effects.scratch, id));
    BG_PUSH(o->arena, &o->threads,
            (thread){.id = id, .is_shell = shell, .is_of_tool = was_started_by_tool(o, id)});
    return &o->threads.items[o->threads.count - 1];
}

static void enter_call(bg_observer *o, thread *t, long number, const uint64_t *arguments)
{
    bg_observation *seen = o->seen;
    t->call = bg_classify_call(number, arguments);
    t->entered = bg_now();
    memcpy(t->arguments, arguments, sizeof t->arguments);
    size_t limit = seen->call_limit ? seen->call_limit : MOST_CALLS;
    seen->incomplete |= ++seen->calls > limit;
    o->giving_up = t->call.kind == BG_CALL_TRACES || seen->calls > limit + MOST_FURTHER_SHELL_CALLS;
    bg_note_entry(&o->effects, t);
}

static void follow_call(bg_observer *o, thread *t)
{
    struct __ptrace_syscall_info info;
    if (ptrace(PTRACE_GET_SYSCALL_INFO, t->id, sizeof info, &info) <= 0) {
        o->giving_up = errno != ESRCH; /* Linux before 5.3 */
        return;
    }
    /* A 32-bit program numbers its calls in another way. */
    o->architecture = o->architecture ? o->architecture : info.arch;
    if (info.arch != o->architecture)
        o->seen->hides_paths = true;
    else if (info.op == PTRACE_SYSCALL_INFO_ENTRY)
        enter_call(o, t, (long)info.entry.nr, info.entry.args);
    else if (info.op == PTRACE_SYSCALL_INFO_EXIT)
        bg_note_return(&o->effects, t, info.exit.rval);
}

/* Returns whether the thread is still followed. */
static bool handle_stop(bg_observer *o, thread *t, int status)
{
    int event = status >> 16;
    long signal = WSTOPSIG(status);
    if (signal == SYSTEM_CALL_STOP)
        follow_call(o, t);
    /* An alarm that is only set, as a test's time limit is, costs no time. */
    o->seen->hidden_waits |= signal == SIGALRM;
    o->forks +=
        event == PTRACE_EVENT_FORK || event == PTRACE_EVENT_VFORK || event == PTRACE_EVENT_CLONE;
    if (event == PTRACE_EVENT_EXEC) {
        const char *executable = bg_process_program(o->effects.scratch, t->id);
        t->is_shell = is_shell(executable);
        bg_note_program(&o->effects, t, executable);
    }
    if (event == PTRACE_EVENT_EXIT) {
        t->is_ending = true;
        bg_scheduling used = bg_scheduling_of(t->id);
        o->demand += (double)(used.running + used.queued);
        if (t->call.kind == BG_CALL_SLEEPS) /* it is ended in its sleep */
            bg_note_return(&o->effects, t, 0);
    }
    bool followed = !o->giving_up && (t->is_shell || !o->seen->incomplete);
    ptrace(followed ? PTRACE_SYSCALL : PTRACE_DETACH, t->id, NULL,
           event || signal == SYSTEM_CALL_STOP ? 0 : signal);
    return followed;
}

/*
 * On a virtual machine, waking a core costs several times as much as the stop itself. So while
 * stops come quickly, this thread stays awake for the next. After one that does not, it lets some
 * pass, in case it is taking the very core that the command needs.
 */
static pid_t await_stop(bg_observer *o, int *status)
{
    enum { PATIENCE = 100000 /* ns */, PAUSE = 8 /* stops */ };
    pid_t id = 0;
    for (int64_t began = bg_now(); !o->stops_to_sleep && !id;) {
        id = waitpid(-1, status, __WALL | __WNOTHREAD | WNOHANG);
        o->stops_to_sleep = !id && bg_now() - began > PATIENCE ? PAUSE : 0;
    }
    o->stops_to_sleep -= !id;
    return id ? id : waitpid(-1, status, __WALL | __WNOTHREAD);
}

/* When this thread ends, the kernel lets go of whatever it still traces. */
static void *follow(void *observer)
{
    bg_observer *o = observer;
    long options = PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
                   PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC | PTRACE_O_TRACEEXIT;
    o->giving_up = ptrace(PTRACE_SEIZE, o->leader, NULL, options) < 0;
    kill(o->leader, SIGCONT);
    int64_t started = bg_now();

    for (bool ended = false; !ended && !o->giving_up && !o->stop;) {
        int status;
        pid_t id = await_stop(o, &status);
        if (id < 0) {
            o->giving_up = errno != EINTR;
            continue;
        }
        o->effects.scratch = bg_arena_child(o->arena);
        thread *t = find_thread(o, id);
        if (!WIFSTOPPED(status) || !handle_stop(o, t, status)) {
            *t = o->threads.items[--o->threads.count];
            ended = id == o->leader;
        }
        bg_arena_free(o->effects.scratch);
    }
    bg_observation *seen = o->seen;
    seen->incomplete |= o->giving_up;
    /* A child that has had no core yet has not stopped, so only its parent has told of it. */
    seen->lingers |= o->threads_started <= o->forks;
    BG_EACH(const thread, each, o->threads)
        seen->lingers |= !each->is_ending;
    bg_effects_close(&o->effects);
    seen->threads = o->threads_started > seen->threads ? o->threads_started : seen->threads;
    seen->cores = fmax(seen->cores, o->demand / bg_since(started));
    o->stopped = true;
    return NULL;
}

bg_observer *bg_observer_start(bg_observation *seen, bg_arena *arena, pid_t held)
{
    bg_observer *o = BG_NEW(arena, bg_observer, 1);
    *o = (bg_observer){.arena = bg_arena_child(arena), .leader = held, .seen = seen};
    bg_effects_open(&o->effects, seen, o->arena);
    o->tracing = bg_may_trace() && pthread_create(&o->tracer, NULL, follow, o) == 0;
    if (!o->tracing) {
        seen->incomplete = true;
        kill(held, SIGCONT);
    }
    return o;
}

const char *bg_why_unsure(const bg_observation *seen)
{
    if (seen->incomplete)
        return "it could not be observed to the end";
    if (seen->hides_paths)
        return "it reaches files in a way that cannot be observed, such as io_uring";
    return NULL;
}

void bg_observer_finish(bg_observer *o)
{
    if (o->tracing)
        pthread_join(o->tracer, NULL);
}

static void do_nothing(int signal)
{
    (void)signal;
}

/* A signal ends the thread's wait. It is repeated, in case it comes just before one. */
void bg_observer_stop(bg_observer *o)
{
    struct sigaction before;
    sigaction(SIGURG, &(struct sigaction){.sa_handler = do_nothing}, &before);
    o->stop = true;
    while (o->tracing && !o->stopped) {
        pthread_kill(o->tracer, SIGURG);
        nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
    }
    bg_observer_finish(o);
    sigaction(SIGURG, &before, NULL);
}
