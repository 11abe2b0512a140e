/* Records what a stopped thread's system call does to files, sockets, children and time. */
#ifndef BG_OS_EFFECTS_H
#define BG_OS_EFFECTS_H

#include "core/util/map.h"
#include "os/observation.h"
#include "os/system_calls.h"

typedef struct {
    pid_t id;
    bg_system_call call; /* the call that the thread is making */
    uint64_t arguments[6];
    uint64_t flags; /* the flags of a call that opens a file */
    int64_t entered;
    bool is_shell, is_ending;
    bool is_of_tool; /* It runs one of the observation's `tools`, or descends from one. */
} bg_observed_thread;

/* A process that has tried to run a program, and has not been reaped yet. */
typedef struct {
    pid_t id;
    const char *program, *command;
    bool lost_its_reader; /* It got EPIPE, so it may fail through no fault of its own. */
} bg_observed_child;

typedef struct {
    bg_observation *seen;
    bg_arena *arena;
    bg_arena *scratch; /* The caller provides one for each stop of a thread. */
    BG_LIST(bg_observed_child) children;
    bg_map paths;
    bg_use_table uses;
} bg_effects;

/* Begins to add one command's effects to *seen, which is complete after bg_effects_close(). */
void bg_effects_open(bg_effects *e, bg_observation *seen, bg_arena *arena);
void bg_effects_close(bg_effects *e);

/* The thread is about to make its `call`. */
void bg_note_entry(bg_effects *e, bg_observed_thread *t);
/* The thread's `call` has returned. */
void bg_note_return(bg_effects *e, bg_observed_thread *t, int64_t result);
/* The thread has begun to run another program. */
void bg_note_program(bg_effects *e, bg_observed_thread *t, const char *executable);

#endif
