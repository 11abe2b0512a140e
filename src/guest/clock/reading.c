/* This is preloaded into an arm that takes turns, so that its clocks stop whenever it does. */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#include "core/protocol/clock.h"
#include "guest/clock/clock.h"

static bg_shared_clock unshared, *own = &unshared;
static atomic_bool was_opened;

/* Other libraries' constructors may read the clock first, so bg_clock_lag() calls this too. */
__attribute__((constructor)) static void open_clock(void)
{
    if (atomic_exchange(&was_opened, true))
        return;
    const char *path = getenv(BG_CLOCK_VARIABLE);
    int fd = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    if (fd < 0)
        return;
    void *shared = mmap(NULL, sizeof *own, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (shared != MAP_FAILED)
        own = shared;
    close(fd);
}

int64_t bg_clock_lag(void)
{
    if (!atomic_load_explicit(&was_opened, memory_order_relaxed))
        open_clock();
    return atomic_load_explicit(&own->lag, memory_order_acquire);
}

bool bg_clock_lags(clockid_t clock)
{
    return clock >= 0 && clock != CLOCK_PROCESS_CPUTIME_ID && clock != CLOCK_THREAD_CPUTIME_ID;
}

/* Without a version, glibc before 2.36 gives the condition variables of 2002. */
void *bg_next_function(void **known, const char *name)
{
    if (!*known && name[0] == 'p' && name[1] == 't')
        *known = dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2");
    if (!*known)
        *known = dlsym(RTLD_NEXT, name);
    return *known;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved names. */

int clock_gettime(clockid_t clock, struct timespec *now)
{
    BG_NEXT(clock_gettime);
    if (!bg_clock_lags(clock))
        return next(clock, now);
    int64_t lag;
    /* A stop between the two readings would put the time out by a whole turn. */
    do {
        lag = bg_clock_lag();
        if (!own->was_read) /* To write every time would slow threads down. */
            own->was_read = true;
        if (next(clock, now) < 0)
            return -1;
    } while (lag != bg_clock_lag());
    now->tv_sec -= lag / BG_NS_PER_SECOND;
    now->tv_nsec -= lag % BG_NS_PER_SECOND;
    if (now->tv_nsec < 0) {
        now->tv_nsec += BG_NS_PER_SECOND;
        now->tv_sec--;
    }
    return 0;
}

int gettimeofday(struct timeval *restrict out, void *restrict zone)
{
    BG_NEXT(gettimeofday);
    /* glibc declares that `out` is never NULL, but callers who want only the zone pass NULL. */
    struct timeval *volatile wanted = out;
    struct timespec now;
    if ((zone && next(out, zone) < 0) || clock_gettime(CLOCK_REALTIME, &now) < 0)
        return -1;
    if (wanted)
        *wanted = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
    return 0;
}

time_t time(time_t *out)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    if (out)
        *out = now.tv_sec;
    return now.tv_sec;
}

int timespec_get(struct timespec *now, int base)
{
    return base == TIME_UTC && clock_gettime(CLOCK_REALTIME, now) == 0 ? base : 0;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
