/* A session holds what every command that measures needs: settings, the project and the machine. */
#ifndef BG_PROJECT_SESSION_H
#define BG_PROJECT_SESSION_H

#include "core/model/policy.h"
#include "core/model/run.h"
#include "project/project.h"
#include "runner/process.h"

/* The settings are what the user asked for. Zero is the default throughout. */
typedef struct {
    bg_layout layout;
    bg_strings suites, filters;
    const char *machine, *cache;
    double cache_size;
    bg_effort effort; /* the command line's effort, which overrides the suites' */

    double deadline; /* in ns from the start of the session */

    /* `doing` is NULL where only time has passed. `time_left` is an estimate in ns, or NaN. */
    void (*on_progress)(void *context, const char *doing, double time_left);
    void *context;
} bg_settings;

typedef struct {
    bg_arena *arena;
    bg_settings settings;
    bg_project project;
    bg_host host;
    bg_machine machine;
    int tree_lock; /* the descriptor that locks the working tree, or -1 */

    /* These fields serve to estimate the time that is left. */
    int64_t benchmark_began, expected_end;
    double benchmarks_time;
    size_t benchmarks_done;
} bg_session;

int bg_session_open(bg_session *out, bg_arena *arena, const bg_settings *settings, bg_error *err);
void bg_session_close(bg_session *session);
/*
 * Waits until no other benchgate builds or measures in the project's working tree, and keeps them
 * out until the session is closed. They would overwrite each other's programs and results.
 */
int bg_session_claim_tree(bg_session *session, bg_error *err);

BG_PRINTF(2, 3) void bg_progress(const bg_session *session, const char *format, ...);
/* Says how long the benchmark in hand is likely to go on, and how many come after it. */
void bg_expect(bg_session *session, double time_left, size_t benchmarks_after);
void bg_benchmark_done(bg_session *session);
/* Completes a benchmark's effort with the command line's overrides and the defaults. */
bg_effort bg_session_effort(const bg_session *session, bg_effort asked, bool for_verdict);

#endif
