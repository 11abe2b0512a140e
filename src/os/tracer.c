#include "os/tracer.h"

#include <elf.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/util/clock.h"
#include "os/processes.h"
#include "os/system_calls.h"

enum { SYSTEM_CALL_STOP = SIGTRAP | 0x80 };

struct bg_tracer {
    bg_trace_client client;
    pid_t leader;
    pthread_t thread;
    bool has_thread;
    sigset_t blocked_before;
    atomic_bool is_cancelled, has_ended;
    bg_trace_outcome outcome;
    size_t stops_to_sleep;
    uint32_t architecture; /* that of the first system call, which our own launcher makes */
};

/* Where the command keeps every core busy, only a thread with short slices is woken on time. */
static void ask_for_short_slices(void)
{
    struct {
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t slice, deadline, period;
    } attributes = {sizeof attributes, .nice = getpriority(PRIO_PROCESS, 0), .slice = 100000};
    syscall(SYS_sched_setattr, 0, &attributes, 0);
}

/* No process has the id 0, so these calls do nothing. */
static void try_tracing(void)
{
    ptrace(PTRACE_SEIZE, 0, NULL, NULL);
    process_vm_readv(0, NULL, 0, NULL, 0, 0);
}

/* A thread that a signal has stopped goes on after its first event. */
bool bg_trace_attach(pid_t thread)
{
    long options = PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
                   PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC | PTRACE_O_TRACEEXIT;
    return ptrace(PTRACE_SEIZE, thread, NULL, options) == 0;
}

void bg_trace_interrupt(pid_t thread)
{
    ptrace(PTRACE_INTERRUPT, thread, NULL, NULL);
}

static bool read_mark(bg_mark *out, pid_t thread)
{
    siginfo_t sent;
    return ptrace(PTRACE_GETSIGINFO, thread, NULL, &sent) == 0 && sent.si_code <= SI_USER &&
           sent.si_pid == bg_process_of(thread) &&
           (sent.si_code != SI_QUEUE ||
            bg_read_memory(out, thread, (uintptr_t)sent.si_value.sival_ptr, sizeof *out));
}

static void read_call(bg_trace_event *event, bg_tracer *tracer)
{
    struct __ptrace_syscall_info info;
    if (ptrace(PTRACE_GET_SYSCALL_INFO, event->thread, sizeof info, &info) <= 0) {
        event->kind = errno == ESRCH ? BG_TRACE_STOPPED : BG_TRACE_CALL_UNREADABLE;
        return;
    }
    tracer->architecture = tracer->architecture ? tracer->architecture : info.arch;
    if (info.arch != tracer->architecture) {
        event->kind = BG_TRACE_CALL_FOREIGN;
    } else if (info.op == PTRACE_SYSCALL_INFO_ENTRY) {
        event->kind = BG_TRACE_CALL_ENTERED;
        event->call.number = (long)info.entry.nr;
        memcpy(event->call.arguments, info.entry.args, sizeof event->call.arguments);
    } else if (info.op == PTRACE_SYSCALL_INFO_EXIT) {
        event->kind = BG_TRACE_CALL_RETURNED;
        event->call.result = info.exit.rval;
    }
}

/* A group stop is reported as a stop without a signal, so a traced command never stays stopped. */
static bg_trace_event describe(bg_tracer *tracer, pid_t thread, int status)
{
    bg_trace_event event = {.kind = BG_TRACE_STOPPED, .thread = thread};
    int cause = status >> 16, signal = cause ? 0 : WSTOPSIG(status);
    if (!WIFSTOPPED(status))
        event.kind = BG_TRACE_GONE;
    else if (cause == PTRACE_EVENT_FORK || cause == PTRACE_EVENT_VFORK ||
             cause == PTRACE_EVENT_CLONE)
        event.kind = BG_TRACE_FORKED;
    else if (cause == PTRACE_EVENT_EXEC)
        event.kind = BG_TRACE_EXECUTED;
    else if (cause == PTRACE_EVENT_EXIT)
        event.kind = BG_TRACE_EXITING;
    else if (signal == SYSTEM_CALL_STOP)
        read_call(&event, tracer);
    else if (signal == BG_MARK_SIGNAL && tracer->client.wants_marks &&
             read_mark(&event.mark, thread))
        event.kind = BG_TRACE_MARKED;
    else
        event.signal = signal;
    return event;
}

static pid_t wait_for_tracee(int *status, int flags)
{
    return waitpid(-1, status, __WALL | __WNOTHREAD | flags);
}

/*
 * On a virtual machine, waking a core costs several times as much as the stop itself. So while
 * stops come quickly, this thread spins until the next. After a slow one it sleeps through a few,
 * in case it is taking the very core that the command needs.
 */
static pid_t await_stop(bg_tracer *tracer, int *status)
{
    enum { LONGEST_SPIN_NS = 100000, STOPS_TO_SLEEP = 8 };
    pid_t id = 0;
    for (int64_t began = bg_now(); !tracer->stops_to_sleep && !id;) {
        id = wait_for_tracee(status, WNOHANG);
        tracer->stops_to_sleep = !id && bg_now() - began > LONGEST_SPIN_NS ? STOPS_TO_SLEEP : 0;
    }
    tracer->stops_to_sleep -= !id;
    return id ? id : wait_for_tracee(status, 0);
}

static sigset_t only_sigchld(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    return signals;
}

/* Returns 0 once the deadline has passed. SIGCHLD must be blocked in every thread. */
static pid_t await_stop_until(int64_t deadline, int *status)
{
    sigset_t sigchld = only_sigchld();
    for (;;) {
        pid_t id = wait_for_tracee(status, WNOHANG);
        int64_t left = deadline - bg_now();
        if (id || left <= 0)
            return id;
        sigtimedwait(&sigchld, NULL, &(struct timespec){left / 1000000000, left % 1000000000});
    }
}

static bg_trace_outcome follow(bg_tracer *tracer)
{
    const bg_trace_client *client = &tracer->client;
    while (!tracer->is_cancelled) {
        int status;
        pid_t id = client->deadline ? await_stop_until(client->deadline(client->context), &status)
                                    : await_stop(tracer, &status);
        if (id < 0 && errno == EINTR)
            continue;
        if (id < 0)
            return BG_TRACE_CUT_SHORT;
        bg_trace_event event =
            id ? describe(tracer, id, status) : (bg_trace_event){.kind = BG_TRACE_TIMED_OUT};
        bg_trace_action action = client->handle(client->context, &event);
        if (id && event.kind != BG_TRACE_GONE)
            ptrace(action != BG_TRACE_RESUME ? PTRACE_DETACH
                   : client->wants_calls     ? PTRACE_SYSCALL
                                             : PTRACE_CONT,
                   id, NULL, (long)event.signal);
        if (action == BG_TRACE_RELEASE_ALL)
            return BG_TRACE_CUT_SHORT;
        if (id == tracer->leader && (event.kind == BG_TRACE_GONE || action == BG_TRACE_RELEASE))
            break;
    }
    return BG_TRACE_COMPLETE;
}

static void *run_tracer(void *argument)
{
    static bg_hazard scheduling;
    bg_tracer *tracer = argument;
    const bg_trace_client *client = &tracer->client;
    if (client->deadline && bg_are_harmless(&scheduling, ask_for_short_slices))
        ask_for_short_slices();
    bool is_attached = bg_trace_attach(tracer->leader);
    if (is_attached && client->begin)
        client->begin(client->context);
    kill(tracer->leader, SIGCONT);
    if (is_attached)
        tracer->outcome = follow(tracer);
    if (client->end)
        client->end(client->context);
    tracer->has_ended = true;
    return NULL;
}

bg_tracer *bg_tracer_start(bg_arena *arena, bg_trace_client client, pid_t leader)
{
    static bg_hazard tracing;
    bg_tracer *tracer = BG_NEW(arena, bg_tracer, 1);
    *tracer = (bg_tracer){.client = client, .leader = leader, .outcome = BG_TRACE_REFUSED};
    sigset_t sigchld = only_sigchld();
    if (client.deadline)
        pthread_sigmask(SIG_BLOCK, &sigchld, &tracer->blocked_before);
    tracer->has_thread = bg_are_harmless(&tracing, try_tracing) &&
                         pthread_create(&tracer->thread, NULL, run_tracer, tracer) == 0;
    if (!tracer->has_thread)
        kill(leader, SIGCONT);
    return tracer;
}

static void do_nothing(int signal)
{
    (void)signal;
}

/* A signal ends the thread's wait. It is repeated, in case it comes just before a wait begins. */
void bg_tracer_cancel(bg_tracer *tracer)
{
    struct sigaction before;
    sigaction(SIGURG, &(struct sigaction){.sa_handler = do_nothing}, &before);
    tracer->is_cancelled = true;
    while (tracer->has_thread && !tracer->has_ended) {
        pthread_kill(tracer->thread, SIGURG);
        nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
    }
    sigaction(SIGURG, &before, NULL);
}

bg_trace_outcome bg_tracer_finish(bg_tracer *tracer)
{
    if (tracer->has_thread)
        pthread_join(tracer->thread, NULL);
    if (tracer->client.deadline)
        pthread_sigmask(SIG_SETMASK, &tracer->blocked_before, NULL);
    return tracer->outcome;
}

#if defined __x86_64__ || defined __aarch64__
bool bg_read_registers(bg_registers *out, pid_t thread)
{
    struct user_regs_struct own;
    struct iovec place = {&own, sizeof own};
    if (ptrace(PTRACE_GETREGSET, thread, (long)NT_PRSTATUS, &place) < 0 ||
        place.iov_len != sizeof own)
        return false;
#ifdef __x86_64__
    *out = bg_registers_at(own.rip, own.rsp);
    uint64_t values[] = {own.rax, own.rdx, own.rcx, own.rbx, own.rsi, own.rdi, own.rbp, own.rsp,
                         own.r8,  own.r9,  own.r10, own.r11, own.r12, own.r13, own.r14, own.r15};
    memcpy(out->values, values, sizeof values);
#else
    *out = bg_registers_at(own.pc, own.sp);
    memcpy(out->values, own.regs, sizeof own.regs);
#endif
    return true;
}
#else
bool bg_read_registers(bg_registers *out, pid_t thread)
{
    (void)out, (void)thread;
    return false;
}
#endif

bg_registers bg_registers_at(uint64_t pc, uint64_t stack_pointer)
{
#ifdef __x86_64__
    bg_registers registers = {.pc = pc, .count = 16, .stack_pointer = 7};
#else
    bg_registers registers = {.pc = pc, .count = 32, .stack_pointer = 31};
#endif
    registers.values[registers.stack_pointer] = stack_pointer;
    return registers;
}

bool bg_read_memory(void *out, pid_t process, uint64_t address, size_t size)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    struct iovec ours = {out, size}, theirs = {(void *)(uintptr_t)address, size};
    return process_vm_readv(process, &ours, 1, &theirs, 1, 0) == (ssize_t)size;
}

bg_thread_state bg_thread_state_of(pid_t thread, bg_thread_state before)
{
    char text[256], *rest; /* The text is "running", or a system call and its arguments. */
    if (!bg_read_process_file(text, sizeof text, thread, "syscall"))
        return BG_THREAD_WAITS;
    long number = strtol(text, &rest, 10);
    if (rest == text || number < 0) /* Call -1 is a page fault, or a stop of ours. */
        return BG_THREAD_RUNS;
    if (number == SYS_restart_syscall)
        return before == BG_THREAD_WAITS ? before : BG_THREAD_SLEEPS;
    uint64_t arguments[6];
    for (size_t i = 0; i < BG_COUNT(arguments); i++)
        arguments[i] = strtoull(rest, &rest, 16);
    return bg_classify_call(number, arguments).kind == BG_CALL_SLEEPS ? BG_THREAD_SLEEPS
                                                                      : BG_THREAD_WAITS;
}
