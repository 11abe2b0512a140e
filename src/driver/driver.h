/*
 * A harness holds many benchmarks, each of which is a *row*. It measures them in its own way, and
 * its driver only knows how to pick rows and how to say for how long they run.
 */
#ifndef BG_DRIVER_DRIVER_H
#define BG_DRIVER_DRIVER_H

#include "runner/runner.h"

/* For how many ms a row is timed, where the suite does not say. */
#define BG_USUAL_MS 100

typedef enum {
    BG_IN_FULL,   /* for as long as the suite says, or else for the usual time */
    BG_UNHURRIED, /* for the harness's own default time, where it `is_hurried` */
    BG_BRIEFLY,   /* for just long enough to give a result */
    BG_COUNTED,   /* for a number of iterations, where the harness `takes_count` */
} bg_length;

/* What one process is to run. */
typedef struct {
    bg_strings rows; /* their selectors; none stands for all that the user's own filter picks */
    bg_length length;
    uint64_t count;
} bg_order;

typedef struct {
    bg_call call;       /* to which an order adds its words */
    const char *source; /* tells its rows from another program's of the same names; or NULL */

    /* Where a tool has built it, and it cannot be compared with another arm's as a file. */
    bg_call lister;    /* what the driver's `list_inputs` asks; or zeroed */
    bg_strings inputs; /* the absolute paths that decide what it is, and how it is started */
    const char *doubt; /* a clause on why there may be more of them, or NULL */
} bg_program;

/* One arm's harness. Without programs, it is run as written. */
typedef struct {
    BG_LIST(bg_program) programs;
    const char *obstacle; /* then why, with the remedy */
    bool is_captured;     /* A tool built its programs and named them, unobserved. */
    bool takes_count;
    bool is_hurried;   /* BG_IN_FULL is the usual time or less */
    bool is_old;       /* so it reads its option for time in another way */
    bool marks_timing; /* for a profiler, as protocol/marks.h says */
} bg_harness;

typedef struct {
    bg_runner *runner;
    bg_arena *arena;
    const char *folder; /* for the driver's files, until the arm is closed */
    /* Only rows whose own names, with a slash added, start like this are wanted. Often "". */
    const char *prefix;
    bg_observation *observation; /* for the shell that expands the command's words; or NULL */
} bg_driver_request;

typedef struct {
    const char *format;
    bool is_ours; /* the C library, which is always driven, and gives each row a process */

    /* Finds the programs. *out starts zeroed. Errors are those of bg_launch(). */
    int (*open)(bg_harness *out, const bg_driver_request *request, bg_error *err);
    /* What picks the row that gave this result. Without this function, that is its name. */
    const char *(*selector)(bg_arena *arena, const bg_measurement *result);
    bg_call (*call)(const bg_harness *harness, bg_arena *arena, bg_call program, bg_order order);

    /* Fills in the `inputs` or the `doubt` of a program that has a `lister`. Optional. */
    int (*list_inputs)(bg_program *program, const bg_driver_request *request, bg_error *err);
    /* A call that counts one row's use of the heap. Optional. */
    bg_call (*count_heap)(bg_arena *arena, bg_call program, const char *selector);
    /* Links the programs again, if the tool that built them left their symbols out. Optional. */
    int (*keep_symbols)(bg_harness *harness, const bg_driver_request *request, bg_error *err);
} bg_driver;

/* NULL where the format, which may be NULL too, has none. */
const bg_driver *bg_driver_for(const char *format);

#endif
