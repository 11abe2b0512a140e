/* What an arm was seen to do, from its `setup` to the end of its warm-up. */
#ifndef BG_RUNNER_ACTIVITY_H
#define BG_RUNNER_ACTIVITY_H

#include "core/model/run.h"
#include "os/observer.h"

/* What one of a harness's programs did, or the whole benchmark where that runs as written. */
typedef struct {
    bg_uses uses;      /* the program's part of the run's uses */
    bg_strings inputs; /* `inputs` and `doubt` are copied from the bg_program. */
    const char *doubt;
} bg_program_activity;

typedef struct {
    pid_t launcher;                        /* the arm's launcher, or 0 for an arm that is not run */
    pid_t service;                         /* the service's launcher, or 0 */
    int64_t began;                         /* when the arm began, by bg_file_time() */
    bg_observation setup, run;             /* `setup` lasts until the service is ready. */
    const char *setup_output, *run_output; /* the end of what they printed, or NULL */
    const char *folder; /* the folder of the programs that a driver had built, or NULL */
    const char *failure;
    BG_LIST(bg_program_activity) programs;
    bool is_captured;    /* A tool built the programs and named them, unobserved. */
    bool lists_inputs;   /* The tool can also name all that it built the programs from. */
    const bg_run *names; /* the arm's results, without their figures */
} bg_activity;

/* Takes the digest of each input that has changed since `since`, before another arm replaces it. */
void bg_digest_inputs(bg_observation *seen, int64_t since);
/* Hashes a regular file's size and its first `limit` bytes. Returns 0 for anything else. */
uint64_t bg_digest_file(const char *path, size_t limit);
/* A file's size and this many bytes are enough to tell one input from another. */
enum { BG_INPUT_DIGESTED = 16 << 20 };

#endif
