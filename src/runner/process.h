/* Runs commands through a launcher, which times them and ends whatever they leave running. */
#ifndef BG_RUNNER_PROCESS_H
#define BG_RUNNER_PROCESS_H

#include "core/model/exit_codes.h"
#include "os/observer.h"
#include "runner/host.h"
#include "runner/row_ends.h"

typedef struct bg_launcher bg_launcher;

typedef struct {
    bg_launcher *launcher;
    bg_strings argv, environment;
    const char *folder;
    double timeout;              /* ns, or 0 for no limit */
    size_t core_seed;            /* Equal seeds start on the same core, and 0 on any. */
    bg_observation *observation; /* where bg_launch() records what a lone job does, or NULL */
    const char *row_end; /* a pattern for the line that a harness prints after a row, or NULL */
    bg_exit_codes exit_codes;
    bool pinned;          /* The job stays on the core where it starts. */
    bool capture;         /* All of standard output is kept. */
    bool capture_errors;  /* Standard error is kept along with it. */
    bool digest_excess;   /* Output beyond the limit is hashed, instead of being a failure. */
    bool held;            /* bg_start() leaves the job stopped until its group gets SIGCONT. */
    bool takes_turns;     /* The job is stopped at times, so the caller enforces `timeout`. */
    bool uninterruptible; /* The job cleans up, so no interrupt or deadline stops it. */
} bg_job;

typedef struct {
    const char *failure; /* a phrase such as "exited with status 3", or NULL */
    const char *tail;    /* the last lines of a failed, captured or observed job, or NULL */
    const char *program; /* the file that was run */
    bg_bytes captured;
    uint64_t excess; /* a hash of the output beyond `captured`, or 0 */
    pid_t pid;       /* the process and group of a held job, until it ends */
    int status;      /* the job's status from wait() */
    bool timed_out;
    double wall, cpu, peak_rss, disk_bytes;
    double queued; /* the part of `wall` that other programs kept it off a core; NaN if unknown */
    int64_t ended; /* when the job ended, by bg_now() */
    bg_row_ends_seen row_ends;

    /* Only a timed run has these. */
    double total_rss;
    bg_numbers row_peaks; /* the peak RSS before each of `row_ends` */
    bool saw_its_stops;   /* The job took turns, but could not be given its own clock. */
} bg_execution;

/* A launcher's jobs must share their folder and PATH, and their words must outlive it. */
int bg_launcher_open(bg_launcher **out, bg_arena *arena, const bg_host *host, bg_error *err);
/* Opens a launcher whose commands print everything to the descriptor `log`. */
int bg_launcher_open_logged(bg_launcher **out, bg_arena *arena, const bg_host *host, int log,
                            bg_error *err);
/* Ends every process that its commands left, and waits until they are gone. */
void bg_launcher_close(bg_launcher *launcher);
/* Whatever its commands leave running descends from this process. */
pid_t bg_launcher_id(const bg_launcher *launcher);
/* Tells whether the launcher's commands are known to have left nothing running. */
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

/* Attaches a tool to a process that is held before its exec, and then sends it SIGCONT. */
typedef void bg_attach(void *context, pid_t held);
/*
 * Runs one job under such a tool. `attach` is not called for a job that cannot start. After an
 * error the process has been killed, so that the caller can still wait for the tool to finish.
 */
int bg_launch_attached(bg_execution *out, bg_arena *arena, bg_job job, bg_attach *attach,
                       void *context, bg_error *err);

enum { BG_MOST_JOBS = 3 };

/*
 * These two do what bg_launch() does, in steps. bg_await() returns once anything has happened, so
 * call it in a loop. It also returns at `until`, by bg_now(), unless that is 0.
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
