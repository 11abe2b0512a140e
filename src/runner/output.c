#include "runner/output.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "core/parse/limits.h"
#include "core/util/map.h"
#include "core/util/secrets.h"
#include "os/channels.h"
#include "runner/host.h"

enum { CHUNK = 65536 };

static void keep_tail(bg_output *output, const char *bytes, size_t size)
{
    size_t room = sizeof output->tail;
    size_t fresh = size < room ? size : room;
    size_t old = output->tail_size + fresh > room ? room - fresh : output->tail_size;
    output->tail_is_cut |= output->tail_size + size > room;
    memmove(output->tail, output->tail + output->tail_size - old, old);
    memcpy(output->tail + old, bytes + size - fresh, fresh);
    output->tail_size = old + fresh;
}

bool bg_output_drain(bg_output *output, int fd, bool capture)
{
    char chunk[CHUNK];
    ssize_t got = read(fd, chunk, sizeof chunk);
    if (got <= 0)
        return false;
    keep_tail(output, chunk, (size_t)got);
    bg_row_ends_read(&output->row_ends, capture, chunk, (size_t)got);
    if (!capture)
        return true;
    size_t room = BG_RESULT_FILE_LIMIT - output->captured.size;
    size_t kept = (size_t)got < room ? (size_t)got : room;
    bg_text_add_bytes(&output->captured, chunk, kept);
    output->overflowed |= kept < (size_t)got;
    if (output->digests)
        output->excess = bg_hash_bytes(output->excess, chunk + kept, (size_t)got - kept);
    return true;
}

/* Half a secret cannot be recognised, so this drops as many bytes as one could have. */
static const char *after_cut(const char *text)
{
    enum { LONGEST_URL = 256 };
    size_t word = strcspn(text, " \n"), size = word < LONGEST_URL ? word : LONGEST_URL;
    bg_strings secrets = bg_secret_values();
    BG_EACH(const char *, value, secrets)
        size = strlen(*value) > size ? strlen(*value) : size;
    return text + strnlen(text, size);
}

const char *bg_output_tail(const bg_output *output, bg_arena *arena)
{
    enum { LINES = 20 };
    char *raw = bg_copy_bytes(arena, output->tail, output->tail_size);
    size_t end = output->tail_size, start;
    for (size_t i = 0; i < end; i++)
        if (raw[i] == '\0' || raw[i] == '\r')
            raw[i] = ' ';
    while (end && (raw[end - 1] == '\n' || raw[end - 1] == ' '))
        raw[--end] = '\0';
    const char *text = output->tail_is_cut ? after_cut(bg_mask(arena, raw)) : bg_mask(arena, raw);

    size_t lines = 0;
    for (start = strlen(text); start > 0; start--)
        if (text[start - 1] == '\n' && ++lines == LINES)
            break;
    return *text ? text + start : NULL;
}

struct bg_log {
    int pipe;
    pthread_t reader;
    atomic_bool closing;
    pthread_mutex_t lock; /* This guards `output`. */
    bg_output output;
};

/* Reads up to a pipeful, and says whether more may be waiting. */
static bool catch_up(bg_log *log)
{
    bool more = true;
    pthread_mutex_lock(&log->lock);
    for (size_t size = 0; more && size < BG_LARGE_PIPE; size += CHUNK)
        more = bg_output_drain(&log->output, log->pipe, false);
    pthread_mutex_unlock(&log->lock);
    return more;
}

/* To wake for each line would cost the server time, so the lines are left to gather. */
static void *keep_reading(void *context)
{
    enum { GATHERING_MS = 5 };
    bg_log *log = context;
    while (!log->closing)
        if (!catch_up(log))
            poll(NULL, 0, GATHERING_MS);
    return NULL;
}

int bg_log_open(bg_log **out, int *input, bg_arena *arena, bg_error *err)
{
    int ends[2];
    if (bg_open_large_pipe(ends) < 0)
        return bg_fail(err, "cannot open a log for the service: %s; check `ulimit -n`",
                       strerror(errno));
    bg_log *log = BG_NEW(arena, bg_log, 1);
    *log = (bg_log){.pipe = ends[0], .lock = PTHREAD_MUTEX_INITIALIZER};

    /* The reader must take no signal that the profiler waits for. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int cause = pthread_create(&log->reader, NULL, keep_reading, log);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (cause) {
        close(ends[0]);
        close(ends[1]);
        return bg_cannot_start(cause, err);
    }
    *out = log;
    *input = ends[1];
    return 0;
}

const char *bg_log_tail(bg_log *log, bg_arena *arena)
{
    catch_up(log);
    pthread_mutex_lock(&log->lock);
    const char *tail = bg_output_tail(&log->output, arena);
    pthread_mutex_unlock(&log->lock);
    return tail;
}

void bg_log_close(bg_log *log)
{
    if (!log)
        return;
    log->closing = true;
    pthread_join(log->reader, NULL);
    close(log->pipe);
}
