#include "runner/host.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/util/clock.h"
#include "core/util/file.h"
#include "core/util/units.h"
#include "os/channels.h"
#include "os/embed.h"
#include "os/files.h"
#include "os/processes.h"

/* A check ends within 5 s of a stop, and must tidy the cache and report after the grace. */
static const double GRACE = 4 * BG_SECOND, TIME_FOR_CHORES = 0.7 * BG_SECOND;
/* Whoever pauses notices a stop within this time. */
enum { PAUSE_MS = 20 };

BG_EMBED(launcher_program, BG_BUILD "/obj/launcher")

int bg_host_open(bg_host *out, bg_arena *arena, const char *const *withheld, bg_error *err)
{
    *out = (bg_host){.launcher = -1, .interrupted_at = BG_NEW(arena, int64_t, 1)};
    for (char **entry = environ; *entry; entry++) {
        const char *name = bg_copy_bytes(arena, *entry, strcspn(*entry, "="));
        const char *const *match = withheld;
        while (*match && !bg_equal(*match, name))
            match++;
        if (!*match)
            BG_PUSH(arena, &out->environment, *entry);
    }

    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGHUP);
    out->interrupts = bg_watch_signals(&signals);
    if (out->interrupts < 0)
        return bg_fail(err, "cannot watch for signals: %s; check `ulimit -n`", strerror(errno));
    if (bg_open_embedded(&out->launcher, "bg-launcher", launcher_program(), err) == 0)
        return 0;
    bg_host_close(out);
    return -1;
}

void bg_host_close(bg_host *host)
{
    close(host->launcher);
    close(host->interrupts);
    host->launcher = host->interrupts = -1;
}

bool bg_host_interrupted(const bg_host *host)
{
    return poll(&(struct pollfd){.fd = host->interrupts, .events = POLLIN}, 1, 0) > 0;
}

bool bg_host_overdue(const bg_host *host)
{
    return host->deadline && bg_now() >= host->deadline;
}

bool bg_host_stopped(const bg_host *host)
{
    return bg_host_interrupted(host) || bg_host_overdue(host);
}

int bg_host_check(const bg_host *host, bg_error *err)
{
    if (bg_host_interrupted(host))
        return bg_fail(err, "interrupted");
    if (bg_host_overdue(host))
        return bg_fail(err, "the deadline passed; raise --deadline");
    return 0;
}

double bg_host_grace(const bg_host *host)
{
    if (!*host->interrupted_at && bg_host_interrupted(host))
        *host->interrupted_at = bg_now();
    int64_t stop = *host->interrupted_at ? *host->interrupted_at : bg_now();
    return GRACE - bg_since(host->deadline && host->deadline < stop ? host->deadline : stop);
}

bool bg_host_pause(const bg_host *host, int fd)
{
    if (host->tick)
        host->tick(host->context);
    return poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, PAUSE_MS) > 0;
}

void bg_explain_refusal(int cause, bg_error *err)
{
    bg_error_set(err, "cannot start a process: %s; %s", strerror(cause),
                 cause == EAGAIN   ? "raise the limit on processes: `ulimit -u`, or the "
                                     "container's `--pids-limit`"
                 : cause == ENOMEM ? "free some memory"
                                   : "check the limits in `ulimit -a`");
}

/* The answer is a list of strings. The last is the error's message, or "" where there is none. */
static _Noreturn void do_in_child(bg_forked_task chore, bg_arena *arena, int answer)
{
    bg_end_with_parent();
    bg_strings out = {0};
    bg_error err;
    int status = chore.work(&out, arena, chore.context, &err);
    bg_text text = {.arena = arena};
    bg_text_add_list(&text, out);
    bg_text_add_list(&text, (bg_strings){&(const char *){status < 0 ? err.message : ""}, 1, 0});
    bg_text_add(&text, "\n"); /* This shows that the answer is whole. */
    _exit(bg_write_all(answer, text.data, text.size) < 0);
}

static int read_answer(bg_text *out, int answer, const bg_host *host, bg_forked_task chore,
                       bg_error *err)
{
    char chunk[65536];
    for (ssize_t got = 1; got > 0;) {
        if (bg_host_pause(host, answer)) {
            got = read(answer, chunk, sizeof chunk);
            bg_text_add_bytes(out, chunk, got > 0 ? (size_t)got : 0);
        } else if ((!chore.cleans_up || bg_host_grace(host) < -TIME_FOR_CHORES) &&
                   bg_host_check(host, err) < 0) {
            return -1;
        }
    }
    if (out->size < 2 || memcmp(out->data + out->size - 2, "\0\n", 2) != 0)
        return bg_fail(err, "a process of benchgate's own was killed; check that memory did not "
                            "run out");
    return 0;
}

int bg_host_run_forked(bg_strings *out, bg_arena *arena, const bg_host *host, bg_forked_task chore,
                       bg_error *err)
{
    int ends[2];
    if (!chore.cleans_up && bg_host_check(host, err) < 0)
        return -1;
    if (bg_open_pipe(ends) < 0)
        return bg_cannot_start(errno, err);
    pid_t child = fork();
    if (child == 0)
        do_in_child(chore, arena, ends[1]);
    int status = child < 0 ? bg_cannot_start(errno, err) : 0;
    close(ends[1]);
    bg_text answer = {.arena = arena};
    if (status == 0) {
        status = read_answer(&answer, ends[0], host, chore, err);
        if (status < 0)
            kill(child, SIGKILL);
        waitpid(child, NULL, 0);
    }
    close(ends[0]);
    if (status < 0)
        return -1;
    *out = bg_split_list(arena, (bg_bytes){answer.data, answer.size - 1});
    const char *failure = out->items[--out->count];
    return *failure ? bg_fail(err, "%s", failure) : 0;
}
