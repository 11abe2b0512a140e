/* Running commands through a launcher, which times them and outlives none of their processes. */
#ifndef BG_RUNNER_PROCESS_H
#define BG_RUNNER_PROCESS_H

#include "model/exit_codes.h"
#include "os/observer.h"
#include "runner/host.h"
#include "runner/row_ends.h"

typedef struct bg_launcher bg_launcher;

typedef struct {
    bg_launcher *launcher;
    bg_strings argv, environment;
    const char *folder;
    double timeout;              /* ns, or 0 */
    size_t core_seed;            /* jobs with the same seed start on the same core; 0 is any core */
    bg_observation *observation; /* for bg_launch() of one job: what it does is added; or NULL */
    const char *row_end; /* a pattern for the line that a harness prints after each row; or NULL */
    bg_exit_codes exit_codes;
    bool pinned;          /* it stays on the core where it starts */
    bool capture;         /* standard output is wanted whole */
    bool capture_errors;  /* standard error is captured along with it */
    bool digest_excess;   /* of that, beyond what may be kept; else it is a failure */
    bool held;            /* for bg_start(): it stays stopped until its group gets SIGCONT */
    bool takes_turns;     /* so only the caller knows when its `timeout` is up */
    bool uninterruptible; /* for cleaning up after an interrupt */
} bg_job;

typedef struct {
    const char *failure; /* "exited with status 3", or NULL */
    const char *tail;    /* the end of what it printed, if it failed or was watched; or NULL */
    const char *program; /* the file that was run */
    bg_bytes captured;
    uint64_t excess; /* the digest of what came after that, or 0 */
    pid_t pid;       /* of a held job, and its group, until it ends */
    int status;      /* as from wait() */
    bool timed_out;
    double wall, cpu, peak_rss, disk_bytes;
    double queued; /* the part of `wall` that other programs kept it off a core; NaN if unknown */
    int64_t ended; /* by bg_now() */
    bg_row_ends_seen row_ends;

    /* Only a timed run has these. */
    double total_rss;
    bg_numbers row_peaks; /* the peak RSS before each of `row_ends` */
    bool saw_its_stops;   /* in turns, since it could not be given a clock of its own */
} bg_execution;

/* The jobs of one launcher share their folder and PATH, and their words outlive it. */
int bg_launcher_open(bg_launcher **out, bg_arena *arena, const bg_host *host, bg_error *err);
/* Likewise, but all that its commands print goes to the descriptor. */
int bg_launcher_open_logged(bg_launcher **out, bg_arena *arena, const bg_host *host, int log,
                            bg_error *err);
/* Ends every process that its commands left, and waits until they are gone. */
void bg_launcher_close(bg_launcher *launcher);
/* Whatever its commands leave running descends from this process. */
pid_t bg_launcher_id(const bg_launcher *launcher);
/* Whether it is known that its commands have left nothing running. */
bool bg_launcher_is_alone(const bg_launcher *launcher);
const bg_host *bg_launcher_host(const bg_launcher *launcher);

/*
 * Runs jobs of different launchers, all at once. A command that fails is an outcome; only an
 * interrupt, the deadline or a fault of ours is an error, after which the launchers can only be
 * closed.
 */
int bg_launch(bg_execution *outcomes, bg_arena *arena, const bg_job *jobs, size_t count,
              bg_error *err);
/* Runs one job on a new launcher. */
int bg_launch_once(bg_execution *out, bg_arena *arena, const bg_host *host, const bg_job *job,
                   bg_error *err);

enum { BG_MOST_JOBS = 3 };

/*
 * bg_launch() in steps. bg_await() returns once anything has happened, so call it in a loop.
 * It also returns at `until`, by bg_now(), unless that is 0.
 */
int bg_start(bg_execution *outcomes, bg_arena *arena, const bg_job *jobs, size_t count,
             bg_error *err);
int bg_await(bg_execution *outcomes, bg_arena *arena, const bg_job *jobs, size_t count,
             int64_t until, bg_error *err);
bool bg_is_running(const bg_job *job);
size_t bg_rows_ended(const bg_job *job);
/* Kills a job that takes turns, whose process is `pid`. It then ends as one that timed out. */
void bg_time_out(const bg_job *job, pid_t pid);

#endif
