/* What an arm was seen to do, from its `setup` to the end of its warm-up. */
#ifndef BG_RUNNER_ACTIVITY_H
#define BG_RUNNER_ACTIVITY_H

#include "model/run.h"
#include "os/observer.h"

/* One of a harness's programs; or the whole benchmark, where that is run as written. */
typedef struct {
    bg_uses uses;      /* its part of the run's */
    bg_strings inputs; /* and the next, as in bg_program */
    const char *doubt;
} bg_program_activity;

typedef struct {
    pid_t launcher;                        /* 0 for an arm that stays out */
    pid_t service;                         /* the launcher of that, or 0 */
    int64_t began;                         /* by bg_file_time() */
    bg_observation setup, run;             /* `setup` goes on until the service is ready */
    const char *setup_output, *run_output; /* the end of what they printed, or NULL */
    const char *folder; /* where a driver keeps the programs that it had built; or NULL */
    const char *failure;
    BG_LIST(bg_program_activity) programs;
    bool is_captured;    /* as in bg_harness */
    bool lists_inputs;   /* Then: the tool has named all that it built the programs from. */
    const bg_run *names; /* its results, without their figures */
} bg_activity;

/* Takes the digest of each input that has changed since `since`, before another arm replaces it. */
void bg_digest_inputs(bg_observation *seen, int64_t since);
/* Of a regular file's size and its first `limit` bytes; 0 for anything else. */
uint64_t bg_digest_file(const char *path, size_t limit);
/* That is enough to tell one input from another. */
enum { BG_INPUT_DIGESTED = 16 << 20 };

#endif
