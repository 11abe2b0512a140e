/*
 * The parent of measured commands. A child's peak RSS starts at its parent's, so the parent must be
 * small; and as a subreaper it can find and end whatever they leave running, even once the gate
 * itself has been killed.
 */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/util/clock.h"
#include "guest/launcher/wire.h"
#include "os/channels.h"
#include "os/cores.h"
#include "os/processes.h"

typedef struct {
    char *folder, *program;
    char **arguments, **variables; /* The slot before the arguments is spare. */
    int no_input;
    volatile int *start_error; /* an errno value, in memory that the child shares */
} command;

/* This runs in the child, and returns an errno value only where the exec fails. */
static int exec_command(const command *job, const bg_wire_request *request)
{
    sigset_t none;
    sigemptyset(&none);
    setpgid(0, 0);
    dup2(job->no_input, STDIN_FILENO);
    if (!request->capture)
        dup2(BG_WIRE_LOG, STDOUT_FILENO);
    else if (request->capture_errors)
        dup2(BG_WIRE_CAPTURE, STDERR_FILENO);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (request->held)
        kill(getpid(), SIGSTOP);
    execve(job->program, job->arguments, job->variables);
    if (errno != ENOEXEC)
        return errno;

    /* As a shell would, take a file with no #! line for a script. */
    static char shell[] = "sh";
    job->arguments[0] = job->program;
    job->arguments[-1] = shell;
    execve("/bin/sh", job->arguments - 1, job->variables);
    return ENOEXEC;
}

/* A held child has not exec'd when this returns, so it needs fork(). Others can use vfork(). */
static pid_t spawn(const command *job, const bg_wire_request *request)
{
    /* NOLINTBEGIN(clang-analyzer-*fork): the child only makes system calls */
    pid_t pid = request->held ? fork() : vfork();
    if (pid == 0) {
        *job->start_error = exec_command(job, request);
        _exit(127);
    }
    /* NOLINTEND(clang-analyzer-*fork) */
    return pid;
}

static bool send_reply(const bg_wire_reply *reply)
{
    return send(BG_WIRE_CONTROL, reply, sizeof *reply, MSG_NOSIGNAL) == sizeof *reply;
}

/* Returns false where time ran out or the gate hung up first. The child is left unreaped. */
static bool await(pid_t pid, int deaths, int64_t deadline)
{
    for (;;) {
        int64_t left = deadline - bg_now();
        struct pollfd events[] = {{deaths, POLLIN, 0}, {BG_WIRE_CONTROL, POLLIN, 0}};
        if (left <= 0 || (bg_poll(events, 2, left) > 0 && events[1].revents))
            return false;

        siginfo_t child = {0};
        if (bg_take_signal(deaths) &&
            waitid(P_PID, (id_t)pid, &child, WEXITED | WNOHANG | WNOWAIT) == 0 && child.si_pid)
            return true;
    }
}

static bg_wire_reply run(const bg_wire_request *request, const command *job, int deaths)
{
    bg_wire_reply reply = {.queued = -1, .start_error = chdir(job->folder) < 0 ? errno : 0};
    if (reply.start_error)
        return reply;
    *job->start_error = 0;
    bg_move_to_core(request->core, request->pinned);
    int64_t started = bg_now();
    pid_t pid = spawn(job, request);
    reply.start_error = pid < 0 ? errno : 0;
    if (request->pinned)
        bg_unpin();
    if (reply.start_error)
        return reply;
    if (request->held &&
        waitid(P_PID, (id_t)pid, &(siginfo_t){0}, WSTOPPED | WEXITED | WNOWAIT) == 0)
        send_reply(&(bg_wire_reply){.held = pid});

    reply.timed_out =
        !await(pid, deaths, request->timeout ? started + request->timeout : INT64_MAX);
    reply.ended = bg_now();
    reply.wall = reply.ended - started;
    if (reply.timed_out) {
        kill(-pid, SIGKILL);
        kill(pid, SIGKILL); /* It may have left its group. */
    }

    bg_scheduling main_thread = bg_scheduling_of(pid);
    bg_usage usage = bg_reap(pid, &reply.status);
    reply.start_error = *job->start_error;
    reply.cpu = usage.cpu;
    reply.disk_bytes = usage.disk_bytes;
    reply.peak_rss = usage.peak_rss;
    reply.is_alone = !bg_has_children();

    /*
     * Queueing counts only where one thread did all the work, up to 2% and 0.2 ms. Otherwise the
     * command may have been queueing behind itself.
     */
    int64_t others = reply.cpu - main_thread.running;
    if (reply.is_alone && main_thread.running > 0 && others < reply.cpu / 50 + 200000)
        reply.queued = main_thread.queued;
    return reply;
}

static bool receive(void *data, size_t size)
{
    return recv(BG_WIRE_CONTROL, data, size, MSG_WAITALL) == (ssize_t)size;
}

/* Points `count` slots at consecutive strings, and returns what follows them. */
static char *index_strings(char **slots, size_t count, char *strings)
{
    for (size_t i = 0; i < count; i++, strings += strlen(strings) + 1)
        slots[i] = strings;
    return strings;
}

static bool serve_one(command job, int deaths)
{
    bg_wire_request request;
    if (!receive(&request, sizeof request))
        return false;
    size_t slot_count = (size_t)request.argument_count + request.variable_count + 4;
    char *strings = malloc(request.size), **slots = calloc(slot_count, sizeof *slots);
    bool served = strings && slots && receive(strings, request.size);
    if (served) {
        char **variables = slots + 2 + request.argument_count + 1;
        char *rest = index_strings(slots, 2 + (size_t)request.argument_count, strings);
        index_strings(variables, request.variable_count, rest);
        job.folder = slots[0];
        job.program = slots[1];
        job.arguments = slots + 2;
        job.variables = variables;
        bg_wire_reply reply = run(&request, &job, deaths);
        served = send_reply(&reply);
    }
    free(slots);
    free(strings);
    return served;
}

int main(void)
{
    /* Ctrl-C must not reach us: we end when the gate hangs up, after it has run `teardown`. */
    setsid();
    bg_adopt_orphans("bg-launcher");
    sigset_t signals;
    sigfillset(&signals);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    /* Commands would inherit the gate's ignoring of these. */
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    /* A command that takes turns stops hundreds of times a second, which need not wake us. */
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL, .sa_flags = SA_NOCLDSTOP}, NULL);
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    int deaths = bg_watch_signals(&signals);

    command job = {
        .no_input = open("/dev/null", O_RDONLY | O_CLOEXEC),
        .start_error =
            mmap(NULL, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0),
    };
    while (deaths >= 0 && job.no_input >= 0 && job.start_error != MAP_FAILED &&
           serve_one(job, deaths))
        continue;
    bg_end_descendants();
    return 0;
}
