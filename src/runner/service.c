#include "runner/service.h"

#include <math.h>
#include <signal.h>
#include <unistd.h>

#include "core/util/clock.h"
#include "core/util/units.h"
#include "runner/output.h"

static const double TIME_TO_END = 2 * BG_SECOND, TIME_TO_NOTICE_DEATH = 100 * BG_MILLISECOND;
/*
 * The pauses between probes grow, so that a quick server is found soon and a slow one left alone.
 */
static const double FIRST_PAUSE = 2 * BG_MILLISECOND, LONGEST_PAUSE = 100 * BG_MILLISECOND;

struct bg_service {
    bg_arena *arena;
    bg_job job;           /* The job has its own launcher, which has no other descendants. */
    bg_execution outcome; /* the outcome of the first process, which may leave a daemon */
    bg_log *log;
    int64_t asked_to_end; /* when SIGTERM was sent, by bg_now(), or 0 */
};

pid_t bg_service_parent(const bg_service *service)
{
    return bg_launcher_id(service->job.launcher);
}

bg_descendants bg_service_processes(const bg_service *service, bg_arena *arena)
{
    return bg_descendants_of(arena, bg_service_parent(service));
}

static bool is_alive(const bg_service *service)
{
    bg_arena *scratch = bg_arena_child(service->arena);
    bool alive = bg_service_processes(service, scratch).alive.count > 0;
    bg_arena_free(scratch);
    return alive;
}

/* Waits for `time` ns, or less if the server's first process ends. */
static int pause_for(bg_service *service, double time, bg_error *err)
{
    int64_t until = bg_now() + (int64_t)time;
    return bg_await(&service->outcome, service->arena, &service->job, 1, until, err);
}

static bg_service_failure describe(bg_service *service, bg_arena *arena, const char *failure)
{
    return (bg_service_failure){failure, bg_log_tail(service->log, arena), false};
}

bg_service_failure bg_service_check(bg_service *service, bg_arena *arena, bool client_failed)
{
    bg_error ignored; /* An error is an interrupt, which the next command will meet too. */
    if (bg_is_running(&service->job) || client_failed)
        pause_for(service, client_failed ? TIME_TO_NOTICE_DEATH : 0, &ignored);
    if (service->outcome.failure)
        return describe(service, arena, service->outcome.failure);
    if (bg_is_running(&service->job) || is_alive(service))
        return (bg_service_failure){0};
    return describe(service, arena, "has ended");
}

static bg_service_failure never_ready(bg_service *service, const bg_service_request *request,
                                      const bg_execution *probe)
{
    bg_arena *arena = service->arena;
    const char *why =
        probe->failure
            ? bg_format(arena, "`ready` %s%s%.200s", probe->failure, probe->tail ? ": " : "",
                        probe->tail ? bg_replace(arena, probe->tail, "\n", " ") : "")
            : "nothing listens on $BENCHGATE_PORT; make it do so, or set `ready`";
    bg_service_failure trouble =
        describe(service, arena,
                 bg_format(arena, "was not ready after %s (%s); raise `timeout` if it needs longer",
                           bg_show(request->patience, "ns").text, why));
    trouble.timed_out = true;
    return trouble;
}

static int await_readiness(bg_service_failure *trouble, bg_service *service,
                           const bg_service_request *request, bg_error *err)
{
    bg_job ready = request->ready;
    bg_execution probe = {0}, latest = {0};
    int64_t started = bg_now();
    while (bg_since(started) < request->patience) {
        double pause = fmin(FIRST_PAUSE + bg_since(started) / 4, LONGEST_PAUSE);
        if (pause_for(service, pause, err) < 0)
            return -1;
        *trouble = bg_service_check(service, service->arena, false);
        ready.timeout = fmax(1, request->patience - bg_since(started));
        if (trouble->failure)
            return 0;
        if (ready.argv.count && bg_launch(&latest, service->arena, &ready, 1, err) < 0)
            return -1;
        if (ready.argv.count ? !latest.failure : bg_port_accepts(request->port))
            return 0;
        /* An earlier failure is kept if the last probe only ran out of time. */
        if (!latest.timed_out || !probe.failure)
            probe = latest;
    }
    *trouble = never_ready(service, request, &probe);
    return 0;
}

int bg_service_start(bg_service **out, bg_service_failure *trouble, bg_arena *arena,
                     const bg_host *host, const bg_service_request *request, bg_error *err)
{
    *trouble = (bg_service_failure){0};
    bg_service *service = *out = BG_NEW(arena, bg_service, 1);
    *service = (bg_service){.arena = arena, .job = request->server};
    bg_job *job = &service->job;
    job->launcher = NULL;
    job->timeout = 0;
    job->held = job->observation != NULL;
    if (!request->port.number)
        return bg_fail(err, "cannot get a port for the service; check `ulimit -n`, and that the "
                            "loopback interface is up");
    int input;
    if (bg_log_open(&service->log, &input, arena, err) < 0)
        return -1;
    int status = bg_launcher_open_logged(&job->launcher, arena, host, input, err);
    close(input);
    if (status < 0 || bg_start(&service->outcome, arena, job, 1, err) < 0)
        return -1;

    pid_t held = service->outcome.pid;
    bg_observer *observer = held ? bg_observer_start(job->observation, arena, held) : NULL;
    status = await_readiness(trouble, service, request, err);
    if (observer)
        bg_observer_stop(observer);
    return status;
}

/* A server gets SIGTERM first, because it may have a container or a lock file to clear up. */
void bg_service_ask_to_end(bg_service *service)
{
    if (!service || !service->job.launcher || service->asked_to_end)
        return;
    service->asked_to_end = bg_now();
    bg_descendants processes = bg_service_processes(service, service->arena);
    BG_EACH(const pid_t, pid, processes.alive)
        kill(*pid, SIGTERM);
}

void bg_service_stop(bg_service *service)
{
    if (!service)
        return;
    bg_service_ask_to_end(service);
    while (service->asked_to_end && bg_since(service->asked_to_end) < TIME_TO_END &&
           is_alive(service))
        nanosleep(&(struct timespec){.tv_nsec = (long)FIRST_PAUSE}, NULL);
    bg_launcher_close(service->job.launcher);
    bg_log_close(service->log);
}
