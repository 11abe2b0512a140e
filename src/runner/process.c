#include "runner/process.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/parse/limits.h"
#include "core/util/clock.h"
#include "core/util/file.h"
#include "core/util/units.h"
#include "guest/launcher/wire.h"
#include "os/channels.h"
#include "os/cores.h"
#include "os/files.h"
#include "runner/environment.h"
#include "runner/failures.h"
#include "runner/output.h"

static const int64_t TICK = 1000000000; /* The host's tick is due every second. */
enum { CHANNELS = 3 };                  /* BG_WIRE_CONTROL, BG_WIRE_CAPTURE and BG_WIRE_LOG */

struct bg_launcher {
    const bg_host *host;
    pid_t pid;
    int channels[CHANNELS];
    bool busy, timed_out, is_alone;
    bg_output output;
    bg_arena *arena;
    const char *sought, *found; /* the latest name sought on PATH, and its file */
};

static void close_all(int *fds, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (fds[i] >= 0)
            close(fds[i]);
        fds[i] = -1;
    }
}

/* Fills both ends of every channel; returns 0 or an errno value. */
static int connect_channels(int *ours, int *theirs, int log)
{
    for (size_t i = 0; i < CHANNELS; i++) {
        int ends[2];
        bool control = i == BG_WIRE_CONTROL;
        if (!control && log >= 0) {
            theirs[i] = fcntl(log, F_DUPFD_CLOEXEC, CHANNELS);
            if (theirs[i] < 0)
                return errno;
            continue;
        }
        if ((control ? bg_open_socket_pair(ends) : bg_open_pipe(ends)) < 0)
            return errno;
        ours[i] = ends[0];
        theirs[i] = ends[1];
        if (!control)
            fcntl(ours[i], F_SETFL, O_NONBLOCK);
    }
    return 0;
}

static int start_launcher(bg_launcher *launcher, const int *theirs)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < CHANNELS; i++)
        posix_spawn_file_actions_adddup2(&actions, theirs[i], i);
    char name[] = "bg-launcher", *arguments[] = {name, NULL}, *no_variables[] = {NULL};
    int cause = posix_spawn(&launcher->pid, bg_name_descriptor(0, launcher->host->launcher).path,
                            &actions, NULL, arguments, no_variables);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

int bg_launcher_open(bg_launcher **out, bg_arena *arena, const bg_host *host, bg_error *err)
{
    return bg_launcher_open_logged(out, arena, host, -1, err);
}

int bg_launcher_open_logged(bg_launcher **out, bg_arena *arena, const bg_host *host, int log,
                            bg_error *err)
{
    bg_launcher *launcher = BG_NEW(arena, bg_launcher, 1);
    *launcher = (bg_launcher){.host = host, .channels = {-1, -1, -1}, .arena = arena};
    int theirs[CHANNELS] = {-1, -1, -1};
    int cause = connect_channels(launcher->channels, theirs, log);
    if (!cause)
        cause = start_launcher(launcher, theirs);
    close_all(theirs, CHANNELS);
    *out = cause ? NULL : launcher;
    if (!cause)
        return 0;
    close_all(launcher->channels, CHANNELS);
    return bg_cannot_start(cause, err);
}

void bg_launcher_close(bg_launcher *launcher)
{
    if (!launcher)
        return;
    bg_row_ends_close(&launcher->output.row_ends);
    close_all(launcher->channels, CHANNELS);
    waitpid(launcher->pid, NULL, 0);
}

pid_t bg_launcher_id(const bg_launcher *launcher)
{
    return launcher->pid;
}

bool bg_launcher_is_alone(const bg_launcher *launcher)
{
    return launcher->is_alone;
}

const bg_host *bg_launcher_host(const bg_launcher *launcher)
{
    return launcher->host;
}

static int lost_launcher(bg_error *err)
{
    return bg_fail(err, "the process that starts commands was killed; check that no command "
                        "kills its parent, and that memory did not run out");
}

static int send_job(bg_launcher *launcher, bg_arena *arena, const bg_job *job, const char *program,
                    bg_error *err)
{
    bg_wire_request request;
    memset(&request, 0, sizeof request); /* The padding is sent too. */
    bg_text message = {.arena = arena};
    bg_text_repeat(&message, 0, sizeof request);
    bg_text_add_bytes(&message, job->folder, strlen(job->folder) + 1);
    bg_text_add_bytes(&message, program, strlen(program) + 1);
    bg_text_add_list(&message, job->argv);
    bg_text_add_list(&message, job->environment);

    request.size = (uint32_t)(message.size - sizeof request);
    request.argument_count = (uint32_t)job->argv.count;
    request.variable_count = (uint32_t)job->environment.count;
    request.core = bg_core_for(job->core_seed);
    request.pinned = job->pinned && request.core >= 0;
    request.timeout = job->takes_turns ? 0 : (int64_t)ceil(fmin(job->timeout, 1e18));
    request.capture = job->capture;
    request.capture_errors = job->capture_errors;
    request.held = job->held;
    memcpy(message.data, &request, sizeof request);

    launcher->busy = true;
    if (bg_write_all(launcher->channels[BG_WIRE_CONTROL], message.data, message.size) < 0)
        return lost_launcher(err);
    return 0;
}

/* A command that is sampled again and again is sought on PATH only once. */
static const char *find_program(bg_launcher *launcher, bg_arena *arena, const bg_job *job)
{
    const char *name = job->argv.items[0];
    if (strchr(name, '/'))
        return bg_path(arena, job->folder, name);
    /* Names are compared by address, since another command, such as `setup`, may add a program. */
    if (name != launcher->sought || !launcher->found ||
        !bg_equal(name, bg_path_name(launcher->found))) {
        launcher->sought = name;
        launcher->found =
            bg_copy(launcher->arena, bg_find_program(arena, job->environment, job->folder, name));
    }
    return launcher->found;
}

static int start_job(bg_execution *out, bg_arena *arena, const bg_job *job, bg_error *err)
{
    bg_launcher *launcher = job->launcher;
    const char *name = job->argv.items[0];
    launcher->output = (bg_output){.captured.arena = arena, .digests = job->digest_excess};
    *out = (bg_execution){
        .program = find_program(launcher, arena, job),
        .captured = {"", 0},
        .queued = NAN,
    };
    launcher->timed_out = false;
    if (out->program) {
        bg_row_ends_open(&launcher->output.row_ends, arena, job->row_end);
        return send_job(launcher, arena, job, out->program, err);
    }
    bool local = bg_exists(bg_path(arena, job->folder, name));
    out->failure = bg_format(arena, "could not start: %s is not on PATH; %s%s", name,
                             local ? "write it as ./" : "install it, or check its spelling",
                             local ? name : "");
    return 0;
}

static const char *remedy_for(int start_error, const char *program)
{
    if (!bg_exists(program))
        return "check that `build` makes it";
    switch (start_error) {
    case EACCES:
        return "make it executable with chmod +x";
    case E2BIG:
        return "shorten its arguments and its environment";
    case ETXTBSY:
        return "let whatever writes it finish first";
    default:
        return "check its #! line";
    }
}

static const char *describe_failure(bg_arena *arena, const bg_job *job, const bg_execution *outcome,
                                    const bg_wire_reply *reply)
{
    if (reply->start_error && !bg_is_folder(job->folder))
        return "could not start: its `dir` does not exist";
    if (reply->start_error)
        return bg_format(arena, "could not start: %s; %s", strerror(reply->start_error),
                         remedy_for(reply->start_error, outcome->program));
    if (reply->timed_out)
        return bg_format(arena, "timed out after %s; raise `timeout` if it needs longer",
                         bg_show(job->timeout, "ns").text);
    if (WIFEXITED(reply->status) && bg_allows_exit(job->exit_codes, WEXITSTATUS(reply->status)))
        return NULL;
    return bg_format(arena, "%s%s", bg_describe_status(arena, reply->status),
                     WIFEXITED(reply->status) && job->exit_codes.count
                         ? ", which `exit_codes` does not allow in this check"
                         : "");
}

static int receive_reply(bg_execution *out, bg_arena *arena, const bg_job *job, bg_error *err)
{
    bg_launcher *launcher = job->launcher;
    bg_wire_reply reply;
    if (recv(launcher->channels[BG_WIRE_CONTROL], &reply, sizeof reply, MSG_WAITALL) !=
        sizeof reply)
        return lost_launcher(err);
    out->pid = reply.held;
    if (reply.held)
        return 0;
    launcher->busy = false;
    launcher->is_alone = reply.is_alone;
    reply.timed_out |= launcher->timed_out;
    /* The machine's limits say nothing about the command, so they must not decide a verdict. */
    if (reply.start_error == EAGAIN || reply.start_error == ENOMEM || reply.start_error == EMFILE ||
        reply.start_error == ENFILE)
        return bg_cannot_start(reply.start_error, err);

    /*
     * A background process may print for ever, so this stops after 1 MiB, the largest usual pipe.
     */
    bg_output *output = &launcher->output;
    for (int channel = BG_WIRE_CAPTURE; channel <= BG_WIRE_LOG; channel++)
        for (int turn = 0; turn < 16; turn++)
            if (!bg_output_drain(output, launcher->channels[channel], channel == BG_WIRE_CAPTURE))
                break;

    bg_row_ends_close(&output->row_ends);
    out->failure = describe_failure(arena, job, out, &reply);
    if (!out->failure && output->overflowed && !job->digest_excess)
        out->failure = bg_format(arena, "printed over the limit of %d MiB; have it print less",
                                 BG_RESULT_FILE_LIMIT >> 20);
    out->tail =
        out->failure || job->capture || job->observation ? bg_output_tail(output, arena) : NULL;
    out->captured = bg_text_bytes(&output->captured);
    out->excess = output->excess;
    out->row_ends = output->row_ends.seen;
    out->ended = reply.ended;
    out->wall = (double)reply.wall;
    out->cpu = (double)reply.cpu;
    out->peak_rss = out->total_rss = (double)reply.peak_rss;
    out->disk_bytes = (double)reply.disk_bytes;
    out->status = reply.status;
    out->timed_out = reply.timed_out;
    out->queued = reply.queued < 0 || reply.queued >= reply.wall ? NAN : (double)reply.queued;
    return 0;
}

int bg_start(bg_execution *outcomes, bg_arena *arena, const bg_job *jobs, size_t count,
             bg_error *err)
{
    for (size_t i = 0; i < count; i++)
        if (start_job(&outcomes[i], arena, &jobs[i], err) < 0 ||
            (jobs[i].held && bg_is_running(&jobs[i]) &&
             receive_reply(&outcomes[i], arena, &jobs[i], err) < 0))
            return -1;
    return 0;
}

bool bg_is_running(const bg_job *job)
{
    return job->launcher->busy;
}

size_t bg_rows_ended(const bg_job *job)
{
    return job->launcher->output.row_ends.seen.count;
}

void bg_time_out(const bg_job *job, pid_t pid)
{
    job->launcher->timed_out = true;
    kill(-pid, SIGKILL);
    kill(pid, SIGKILL); /* It may have left its group. */
}

/* Waits for one of the events. The last slot is filled here, with the host's interrupts. */
static int wait_for(struct pollfd *events, size_t count, const bg_job *job, int64_t until,
                    bg_error *err)
{
    const bg_host *host = job->launcher->host;
    int64_t now = bg_now(), wake = now + TICK;
    int64_t deadline = host->deadline && !job->uninterruptible ? host->deadline : INT64_MAX;
    if (now >= deadline)
        return bg_host_check(host, err);
    wake = until < wake ? until : wake;
    wake = deadline < wake ? deadline : wake;

    events[count - 1] = (struct pollfd){job->uninterruptible ? -1 : host->interrupts, POLLIN, 0};
    int ready = bg_poll(events, count, wake > now ? wake - now : 0);
    if (ready < 0 && errno != EINTR)
        return bg_fail(err, "cannot wait for a command: %s; try again", strerror(errno));
    if (host->tick)
        host->tick(host->context);
    return events[count - 1].revents ? bg_host_check(host, err) : 0;
}

int bg_await(bg_execution *outcomes, bg_arena *arena, const bg_job *jobs, size_t count,
             int64_t until, bg_error *err)
{
    struct pollfd events[BG_MOST_JOBS * CHANNELS + 1];
    size_t watched = count * CHANNELS;
    for (size_t i = 0; i < watched; i++) {
        const bg_launcher *launcher = jobs[i / CHANNELS].launcher;
        events[i] =
            (struct pollfd){launcher->busy ? launcher->channels[i % CHANNELS] : -1, POLLIN, 0};
    }
    if (wait_for(events, watched + 1, jobs, until ? until : INT64_MAX, err) < 0)
        return -1;

    for (size_t i = 0; i < watched; i++) {
        size_t job = i / CHANNELS, channel = i % CHANNELS;
        if (!events[i].revents || !bg_is_running(&jobs[job]))
            continue;
        if (channel != BG_WIRE_CONTROL)
            bg_output_drain(&jobs[job].launcher->output, events[i].fd, channel == BG_WIRE_CAPTURE);
        else if (receive_reply(&outcomes[job], arena, &jobs[job], err) < 0)
            return -1;
    }
    return 0;
}

static int await_all(bg_execution *outcomes, bg_arena *arena, const bg_job *jobs, size_t count,
                     bg_error *err)
{
    for (size_t i = 0; i < count; i++)
        while (bg_is_running(&jobs[i]))
            if (bg_await(outcomes, arena, jobs, count, 0, err) < 0)
                return -1;
    return 0;
}

int bg_launch_attached(bg_execution *out, bg_arena *arena, bg_job job, bg_attach *attach,
                       void *context, bg_error *err)
{
    job.held = true;
    if (bg_start(out, arena, &job, 1, err) < 0)
        return -1;
    pid_t pid = out->pid;
    if (!pid)
        return 0;
    attach(context, pid);
    int status = await_all(out, arena, &job, 1, err);
    if (status < 0)
        kill(pid, SIGKILL);
    return status;
}

typedef struct {
    const bg_job *job;
    bg_observer *observer;
} observed_job;

static void attach_observer(void *context, pid_t held)
{
    observed_job *run = context;
    run->observer = bg_observer_start(run->job->observation, run->job->launcher->arena, held);
}

static int launch_observed(bg_execution *out, bg_arena *arena, bg_job job, bg_error *err)
{
    observed_job run = {.job = &job};
    int status = bg_launch_attached(out, arena, job, attach_observer, &run, err);
    if (run.observer)
        bg_observer_finish(run.observer);
    return status;
}

static int launch_for_writes(bg_execution *out, bg_arena *arena, bg_job job, bg_error *err)
{
    bg_writes *writes = job.launcher->host->writes;
    bg_observation seen = {0};
    job.observation = job.observation ? job.observation : &seen;
    int status = launch_observed(out, arena, job, err);
    BG_EACH(const char *, path, job.observation->written)
        BG_PUSH(writes->arena, &writes->paths, bg_copy(writes->arena, *path));
    writes->incomplete |= job.observation->incomplete;
    return status;
}

int bg_launch(bg_execution *outcomes, bg_arena *arena, const bg_job *jobs, size_t count,
              bg_error *err)
{
    if (count == 1 && jobs->launcher->host->writes)
        return launch_for_writes(outcomes, arena, *jobs, err);
    if (count == 1 && jobs->observation)
        return launch_observed(outcomes, arena, *jobs, err);
    if (bg_start(outcomes, arena, jobs, count, err) < 0)
        return -1;
    return await_all(outcomes, arena, jobs, count, err);
}

int bg_launch_once(bg_execution *out, bg_arena *arena, const bg_host *host, const bg_job *job,
                   bg_error *err)
{
    bg_job own = *job;
    if (bg_launcher_open(&own.launcher, arena, host, err) < 0)
        return -1;
    int status = bg_launch(out, arena, &own, 1, err);
    bg_launcher_close(own.launcher);
    return status;
}
