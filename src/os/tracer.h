/*
 * Follows a command's threads and children with ptrace, and reports each stop to a client. A parent
 * may do that without privileges. The tracer has a thread of its own, which calls the client. When
 * that thread ends, the kernel releases whatever it still traces.
 */
#ifndef BG_OS_TRACER_H
#define BG_OS_TRACER_H

#include <sys/types.h>

#include "core/protocol/marks.h"
#include "core/util/text.h"

#define BG_HOW_TO_ALLOW_TRACING                                                                    \
    "allow ptrace, as with `docker run --cap-add SYS_PTRACE`, or set kernel.yama.ptrace_scope to " \
    "1"

typedef enum {
    BG_TRACE_TIMED_OUT, /* The client's deadline has passed. */
    BG_TRACE_GONE,      /* The thread has ended. */
    /* With each of the following, the thread stands still until the client has handled it. */
    BG_TRACE_STOPPED,  /* A signal or bg_trace_interrupt() has stopped the thread. */
    BG_TRACE_FORKED,   /* The thread has started a process or another thread. */
    BG_TRACE_EXECUTED, /* The thread has begun to run another program. */
    BG_TRACE_EXITING,
    BG_TRACE_MARKED,
    BG_TRACE_CALL_ENTERED,
    BG_TRACE_CALL_RETURNED,
    BG_TRACE_CALL_FOREIGN,    /* The call is numbered for another architecture, such as i386. */
    BG_TRACE_CALL_UNREADABLE, /* Linux before 5.3 does not describe calls. */
} bg_trace_event_kind;

typedef struct {
    bg_trace_event_kind kind;
    pid_t thread;
    int signal; /* the signal that the thread gets when it goes on, or 0 */
    bg_mark mark;
    struct {
        long number;
        uint64_t arguments[6];
        int64_t result;
    } call;
} bg_trace_event;

typedef enum {
    BG_TRACE_RESUME,
    BG_TRACE_RELEASE,     /* Stop tracing this thread. For the leader, that ends the trace. */
    BG_TRACE_RELEASE_ALL, /* End the trace early. */
} bg_trace_action;

/* A client needs `handle`, and may leave the other functions NULL. */
typedef struct {
    void *context;
    bool wants_calls; /* Each system call stops its thread on entry and on return. */
    bool wants_marks; /* BG_MARK_SIGNAL is intercepted instead of being delivered. */
    /* This is called once the leader is attached, while it is still held. */
    void (*begin)(void *context);
    /* This returns the time, by bg_now(), at which to report BG_TRACE_TIMED_OUT. */
    int64_t (*deadline)(void *context);
    bg_trace_action (*handle)(void *context, const bg_trace_event *event);
    /* This is called last, even where the kernel refused to attach the leader. */
    void (*end)(void *context);
} bg_trace_client;

typedef enum { BG_TRACE_COMPLETE, BG_TRACE_CUT_SHORT, BG_TRACE_REFUSED } bg_trace_outcome;
typedef struct bg_tracer bg_tracer;

/* Traces `leader`, a stopped descendant, until it ends. It goes on even if tracing is refused. */
bg_tracer *bg_tracer_start(bg_arena *arena, bg_trace_client client, pid_t leader);
/* Ends the trace while the leader still runs. bg_tracer_finish() must follow. */
void bg_tracer_cancel(bg_tracer *tracer);
/* Waits for the trace to end. Call it from the thread that started the tracer. */
bg_trace_outcome bg_tracer_finish(bg_tracer *tracer);

/* Adds a running thread to the trace, if the kernel allows. Only a client may call it. */
bool bg_trace_attach(pid_t thread);
/* Asks for a BG_TRACE_STOPPED, unless another event comes first. Only a client may call it. */
void bg_trace_interrupt(pid_t thread);

/* A thread's registers, in DWARF's order. */
typedef struct {
    uint64_t values[32], pc;
    unsigned count, stack_pointer; /* `stack_pointer` is an index into `values`. */
} bg_registers;

/* Reads a stopped thread's registers. It fails on all architectures but x86-64 and AArch64. */
bool bg_read_registers(bg_registers *out, pid_t thread);
/* Returns the registers that unwinding needs for a stack that no thread is on. */
bg_registers bg_registers_at(uint64_t pc, uint64_t stack_pointer);
bool bg_read_memory(void *out, pid_t process, uint64_t address, size_t size);

typedef enum {
    BG_THREAD_RUNS, /* It is on a core, or queueing for one. */
    BG_THREAD_SLEEPS,
    BG_THREAD_WAITS, /* It waits for something other than the clock. */
} bg_thread_state;

/* `before` is the previous answer, because an interrupted wait no longer says what it is. */
bg_thread_state bg_thread_state_of(pid_t thread, bg_thread_state before);

#endif
