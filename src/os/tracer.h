/*
 * Stopping the threads of a command, and all that it starts, to look inside them. A parent may do
 * that without privileges. Every call must come from the thread that called bg_trace_begin(); when
 * that thread ends, the kernel lets go of what it still traces.
 */
#ifndef BG_OS_TRACER_H
#define BG_OS_TRACER_H

#include <sys/types.h>

#include "protocol/marks.h"
#include "util/text.h"

#define BG_HOW_TO_ALLOW_TRACING                                                                    \
    "allow ptrace, as with `docker run --cap-add SYS_PTRACE`, or set kernel.yama.ptrace_scope to " \
    "1"

/* False where a sandbox would kill us for trying. */
bool bg_may_trace(void);
/*
 * False where tracing is refused. A thread that is stopped by a signal goes on at its first event.
 */
bool bg_trace_begin(pid_t thread);

typedef enum {
    BG_TRACE_TIMED_OUT,
    BG_TRACE_OVER, /* nothing is traced any more */
    BG_TRACE_GONE,
    /* With the rest, the thread stands still until bg_trace_resume(). */
    BG_TRACE_STOPPED,
    BG_TRACE_EXECUTED, /* another program */
    BG_TRACE_EXITING,
    BG_TRACE_MARKED,
} bg_trace_event_kind;

typedef struct {
    bg_trace_event_kind kind;
    pid_t thread;
    int signal; /* that it was about to get, or 0 */
    bg_mark mark;
} bg_trace_event;

/* `until` is by bg_now(). SIGCHLD must be blocked in every thread. */
bg_trace_event bg_trace_wait(int64_t until);
/* Asks for a BG_TRACE_STOPPED, unless another event comes first. */
void bg_trace_interrupt(pid_t thread);
void bg_trace_resume(bg_trace_event event);

/* In DWARF's order. */
typedef struct {
    uint64_t values[32], pc;
    unsigned count, stack_pointer; /* the last is a place among the values */
} bg_registers;

/* Of a thread that stands still. False on an architecture other than x86-64 and AArch64. */
bool bg_read_registers(bg_registers *out, pid_t thread);
/* All that unwinding needs, for a stack that no thread is on. */
bg_registers bg_registers_at(uint64_t pc, uint64_t stack_pointer);
bool bg_read_memory(void *out, pid_t process, uint64_t address, size_t size);

typedef enum {
    BG_THREAD_RUNS, /* or queues for a core */
    BG_THREAD_SLEEPS,
    BG_THREAD_WAITS, /* for anything but the clock */
} bg_thread_state;

/* `before` is the answer last time, since a wait that was interrupted no longer says what it is. */
bg_thread_state bg_thread_state_of(pid_t thread, bg_thread_state before);
pid_t bg_process_of(pid_t thread);
/* Bytes, or 0. */
double bg_resident_size(pid_t process);
/* The file that a process is running, and its current folder; or "". */
const char *bg_program_of(bg_arena *arena, pid_t process);
const char *bg_folder_of(bg_arena *arena, pid_t process);

#endif
