#include "os/tracer.h"

#include <elf.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/processes.h"
#include "os/system_calls.h"
#include "util/clock.h"
#include "util/file.h"

/* Where the command keeps every core busy, only a thread with short turns is woken on time. */
static void ask_for_short_turns(void)
{
    struct {
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t turn, deadline, period;
    } attributes = {sizeof attributes, .nice = getpriority(PRIO_PROCESS, 0), .turn = 100000};
    syscall(SYS_sched_setattr, 0, &attributes, 0);
}

/* No process has the id 0, so these calls do nothing. */
static void try_tracing(void)
{
    ptrace(PTRACE_SEIZE, 0, NULL, NULL);
    process_vm_readv(0, NULL, 0, NULL, 0, 0);
}

bool bg_may_trace(void)
{
    static bg_hazard tracing;
    return bg_are_harmless(&tracing, try_tracing);
}

bool bg_trace_begin(pid_t thread)
{
    static bg_hazard scheduling;
    if (!bg_may_trace())
        return false;
    if (bg_are_harmless(&scheduling, ask_for_short_turns))
        ask_for_short_turns();
    long options = PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE |
                   PTRACE_O_TRACEEXEC | PTRACE_O_TRACEEXIT;
    return ptrace(PTRACE_SEIZE, thread, NULL, options) == 0;
}

static bool read_mark(bg_mark *out, pid_t thread)
{
    siginfo_t sent;
    return ptrace(PTRACE_GETSIGINFO, thread, NULL, &sent) == 0 && sent.si_code <= SI_USER &&
           sent.si_pid == bg_process_of(thread) &&
           (sent.si_code != SI_QUEUE ||
            bg_read_memory(out, thread, (uintptr_t)sent.si_value.sival_ptr, sizeof *out));
}

static bg_trace_event describe(pid_t thread, int status)
{
    bg_trace_event event = {.kind = BG_TRACE_STOPPED, .thread = thread};
    int cause = status >> 16;
    if (!WIFSTOPPED(status))
        event.kind = BG_TRACE_GONE;
    else if (cause == PTRACE_EVENT_EXEC)
        event.kind = BG_TRACE_EXECUTED;
    else if (cause == PTRACE_EVENT_EXIT)
        event.kind = BG_TRACE_EXITING;
    else if (!cause && WSTOPSIG(status) == BG_MARK_SIGNAL && read_mark(&event.mark, thread))
        event.kind = BG_TRACE_MARKED;
    else if (!cause)
        event.signal = WSTOPSIG(status);
    return event;
}

bg_trace_event bg_trace_wait(int64_t until)
{
    sigset_t child;
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    for (;;) {
        int status;
        pid_t thread = waitpid(-1, &status, __WALL | __WNOTHREAD | WNOHANG);
        if (thread > 0)
            return describe(thread, status);
        if (thread < 0 && errno != EINTR)
            return (bg_trace_event){.kind = BG_TRACE_OVER};
        int64_t left = until - bg_now();
        if (left <= 0)
            return (bg_trace_event){.kind = BG_TRACE_TIMED_OUT};
        sigtimedwait(&child, NULL, &(struct timespec){left / 1000000000, left % 1000000000});
    }
}

void bg_trace_interrupt(pid_t thread)
{
    ptrace(PTRACE_INTERRUPT, thread, NULL, NULL);
}

void bg_trace_resume(bg_trace_event event)
{
    ptrace(PTRACE_CONT, event.thread, NULL, (long)event.signal);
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
    char text[256], *rest; /* "running", or a system call's number and arguments */
    if (!bg_read_process_file(text, sizeof text, thread, "syscall"))
        return BG_THREAD_WAITS;
    long number = strtol(text, &rest, 10);
    if (rest == text || number < 0) /* the latter is a page fault, or a stop of ours */
        return BG_THREAD_RUNS;
    if (number == SYS_restart_syscall)
        return before == BG_THREAD_WAITS ? before : BG_THREAD_SLEEPS;
    uint64_t arguments[6];
    for (size_t i = 0; i < BG_COUNT(arguments); i++)
        arguments[i] = strtoull(rest, &rest, 16);
    return bg_classify_call(number, arguments).kind == BG_CALL_SLEEPS ? BG_THREAD_SLEEPS
                                                                      : BG_THREAD_WAITS;
}

static long status_field(pid_t thread, const char *name)
{
    char text[4096];
    const char *line =
        bg_read_process_file(text, sizeof text, thread, "status") ? strstr(text, name) : NULL;
    return line ? strtol(line + strlen(name), NULL, 10) : 0;
}

pid_t bg_process_of(pid_t thread)
{
    return (pid_t)status_field(thread, "\nTgid:");
}

double bg_resident_size(pid_t process)
{
    return 1024 * (double)status_field(process, "\nVmRSS:");
}

static const char *follow_link(bg_arena *arena, pid_t process, const char *name)
{
    const char *path = bg_path_resolve(arena, bg_format(arena, "/proc/%d/%s", process, name));
    return bg_after(path, "/proc/") ? "" : path;
}

const char *bg_program_of(bg_arena *arena, pid_t process)
{
    return follow_link(arena, process, "exe");
}

const char *bg_folder_of(bg_arena *arena, pid_t process)
{
    return follow_link(arena, process, "cwd");
}
