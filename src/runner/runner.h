/* One benchmark in one arm's tree, from its `setup` to its `teardown`. */
#ifndef BG_RUNNER_RUNNER_H
#define BG_RUNNER_RUNNER_H

#include "model/run.h"
#include "runner/environment.h"
#include "runner/process.h"
#include "runner/service.h"
#include "suite/suite.h"

typedef struct {
    const bg_benchmark *benchmark; /* as this arm's own suite defines it */
    const char *root;              /* the arm's project root */
    bg_checkout checkout;
    bg_observation *observation; /* what `setup` does is added to it; or NULL */
} bg_arm_benchmark;

/* What a call gave. A command that fails is no error of ours: it sets `failure`. */
typedef struct {
    const char *failure, *output; /* a sentence, and the end of what it printed; or NULL */
    bg_execution process;
    bg_run reported; /* a harness's results, under its own names */
} bg_sample;

typedef struct {
    const bg_benchmark *benchmark;
    const char *root, *folder;
    const bg_host *host;
    bg_strings environment;
    bg_launcher *launcher;
    bg_observation *observation; /* while this is set, every command is observed */
    bg_port port;
    bg_service *service; /* or NULL */
    bool service_died;   /* and so is started again for any further call */
    bg_sample teardown;  /* once it is closed; zeroed where the host stopped first */
    bg_arena *arena;
} bg_runner;

/* One process to start: a stage, or a harness. */
typedef struct {
    bg_command command;
    const char *role;    /* for messages: "setup", "stage parse:"; or NULL */
    bg_strings settings; /* NAME=VALUE, beyond the benchmark's `env` */
    const char *folder;  /* absolute; NULL for the benchmark's */
    bg_exit_codes exit_codes;
    bool prepared;         /* `prepare` is run first */
    bool is_driven;        /* so it may have no rows */
    bool owns_output;      /* that is ours, and is removed first */
    const char *format;    /* of its results; NULL where it reports none */
    const char *output;    /* the absolute path of those results; NULL for standard output */
    const char *row_end;   /* as in bg_job */
    size_t first_argument; /* the place of the harness's own, where its driver has noted that */
} bg_call;
typedef BG_LIST(bg_call) bg_calls;

/* Sets a variable for one call. Copies of a call share their lists, so this makes a new one. */
void bg_call_set(bg_arena *arena, bg_call *call, const char *name, const char *value);

/* Runs `setup`, and starts any service. Here and below, errors are those of bg_launch(). */
int bg_runner_open(bg_sample *out, bg_runner *runner, bg_arena *arena, const bg_host *host,
                   bg_arm_benchmark arm, bg_error *err);
/* Ends every process, and runs each `teardown` even after a stop. Accepts zeroed runners. */
void bg_runners_close(bg_runner *const *runners, size_t count, bg_arena *arena);

/* The benchmark as it is written: a call for each stage. */
bg_calls bg_runner_calls(const bg_runner *runner, bg_arena *arena);
int bg_runner_prepare(bg_sample *out, bg_runner *runner, bg_arena *arena, bg_error *err);
/* Runs one call by itself. */
int bg_runner_call(bg_sample *out, bg_runner *runner, bg_arena *arena, const bg_call *call,
                   bg_error *err);

/* The steps of a call, for launching it together with other arms' calls. */
bg_job bg_runner_job(const bg_runner *runner, bg_arena *arena, const bg_call *call);
/* Makes sure that no earlier run's `output` is taken for this one's. Returns the `since` below. */
int64_t bg_outdate_output(const bg_call *call);
bg_sample bg_runner_read(const bg_runner *runner, bg_arena *arena, const bg_call *call,
                         bg_execution process, int64_t since);
/* For after a call. A service that has died takes the blame for whatever became of it. */
void bg_runner_check_service(bg_sample *sample, bg_runner *runner, bg_arena *arena);
/* Gives a sample a failure that quotes the call's command, and then says what went wrong. */
void bg_sample_fail(bg_sample *sample, bg_arena *arena, const bg_call *call, const char *what);

#endif
