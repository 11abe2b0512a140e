/*
 * Makes sleeps and timeouts follow the program's own clock. The kernel's clock runs on during a
 * stop, so a wait that ends after one is resumed for the time that it still lacks.
 */
#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdarg.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <threads.h>
#include <unistd.h>

#include "core/util/clock.h"
#include "guest/clock/clock.h"

enum { NS_PER_MS = 1000000 };
/* Programs say "never" with times beyond this, to which nothing can be added. */
static const int64_t NEVER = INT64_MAX / BG_NS_PER_SECOND / 2;

static bool can_shift(const struct timespec *time)
{
    return time && time->tv_sec >= 0 && time->tv_sec < NEVER && time->tv_nsec >= 0 &&
           time->tv_nsec < BG_NS_PER_SECOND;
}

static struct timespec timespec_of(int64_t ns)
{
    return (struct timespec){ns / BG_NS_PER_SECOND, ns % BG_NS_PER_SECOND};
}

static int64_t ns_of(const struct timespec *time)
{
    return (int64_t)time->tv_sec * BG_NS_PER_SECOND + time->tv_nsec;
}

/* Stores the time until `end`, and returns whether any is left. */
static bool find_time_left(struct timespec *left, int64_t end)
{
    int64_t rest = end - bg_now();
    *left = timespec_of(rest > 0 ? rest : 0);
    return rest > 0;
}

/* A time on the program's clock, as the kernel's clock had it at the latest call of shift(). */
typedef struct {
    const struct timespec *own;
    struct timespec shifted;
    int64_t lag;
} deadline;

static const struct timespec *shift(deadline *end)
{
    end->lag = bg_clock_lag();
    if (!can_shift(end->own))
        return end->own;
    end->shifted = timespec_of(ns_of(end->own) + end->lag);
    return &end->shifted;
}

static bool has_moved(const deadline *end)
{
    return end->lag != bg_clock_lag();
}

/* Defines a function that waits until `time`. `arguments` pass shift(&end) in its place. */
#define WAIT_UNTIL(name, parameters, arguments, timed_out) \
    int name parameters                                    \
    {                                                      \
        BG_NEXT(name);                                     \
        deadline end = {.own = time};                      \
        int result;                                        \
        do                                                 \
            result = next arguments;                       \
        while ((timed_out) && has_moved(&end));            \
        return result;                                     \
    }

/* Waiting again could miss a signal, so these wake spuriously, as a condition variable may. */
#define WAIT_FOR_SIGNAL(name, parameters, arguments, timeout)       \
    int name parameters                                             \
    {                                                               \
        BG_NEXT(name);                                              \
        deadline end = {.own = time};                               \
        int result = next arguments;                                \
        return result == (timeout) && has_moved(&end) ? 0 : result; \
    }

/* Defines a function that waits for `timeout` ms. `arguments` pass `left` in its place. */
#define WAIT_FOR_EVENTS(name, parameters, arguments)                             \
    int name parameters                                                          \
    {                                                                            \
        BG_NEXT(name);                                                           \
        int64_t end = timeout > 0 ? bg_now() + (int64_t)timeout * NS_PER_MS : 0; \
        int left = timeout, result;                                              \
        while ((result = next arguments) == 0 && end &&                          \
               (left = (int)((end - bg_now() + NS_PER_MS - 1) / NS_PER_MS)) > 0) \
            continue;                                                            \
        return result;                                                           \
    }

typedef const struct timespec *moment;

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved names. */
/* clang-format off */

WAIT_FOR_SIGNAL(pthread_cond_timedwait, (pthread_cond_t *c, pthread_mutex_t *m, moment time),
                (c, m, shift(&end)), ETIMEDOUT)
WAIT_FOR_SIGNAL(pthread_cond_clockwait,
                (pthread_cond_t *c, pthread_mutex_t *m, clockid_t clock, moment time),
                (c, m, clock, shift(&end)), ETIMEDOUT)
WAIT_FOR_SIGNAL(cnd_timedwait, (cnd_t *c, mtx_t *m, moment time), (c, m, shift(&end)),
                thrd_timedout)

WAIT_UNTIL(sem_timedwait, (sem_t *s, moment time), (s, shift(&end)),
           result < 0 && errno == ETIMEDOUT)
WAIT_UNTIL(sem_clockwait, (sem_t *s, clockid_t clock, moment time), (s, clock, shift(&end)),
           result < 0 && errno == ETIMEDOUT)
WAIT_UNTIL(pthread_mutex_timedlock, (pthread_mutex_t *m, moment time), (m, shift(&end)),
           result == ETIMEDOUT)
WAIT_UNTIL(pthread_mutex_clocklock, (pthread_mutex_t *m, clockid_t clock, moment time),
           (m, clock, shift(&end)), result == ETIMEDOUT)
WAIT_UNTIL(pthread_rwlock_timedrdlock, (pthread_rwlock_t *l, moment time), (l, shift(&end)),
           result == ETIMEDOUT)
WAIT_UNTIL(pthread_rwlock_timedwrlock, (pthread_rwlock_t *l, moment time), (l, shift(&end)),
           result == ETIMEDOUT)
WAIT_UNTIL(pthread_rwlock_clockrdlock, (pthread_rwlock_t *l, clockid_t clock, moment time),
           (l, clock, shift(&end)), result == ETIMEDOUT)
WAIT_UNTIL(pthread_rwlock_clockwrlock, (pthread_rwlock_t *l, clockid_t clock, moment time),
           (l, clock, shift(&end)), result == ETIMEDOUT)
WAIT_UNTIL(pthread_timedjoin_np, (pthread_t t, void **value, moment time), (t, value, shift(&end)),
           result == ETIMEDOUT)
WAIT_UNTIL(pthread_clockjoin_np, (pthread_t t, void **value, clockid_t clock, moment time),
           (t, value, clock, shift(&end)), result == ETIMEDOUT)
WAIT_UNTIL(mtx_timedlock, (mtx_t *m, moment time), (m, shift(&end)), result == thrd_timedout)

WAIT_FOR_EVENTS(poll, (struct pollfd *fds, nfds_t count, int timeout), (fds, count, left))
WAIT_FOR_EVENTS(epoll_wait, (int fd, struct epoll_event *events, int most, int timeout),
                (fd, events, most, left))

/* clang-format on */

int clock_nanosleep(clockid_t clock, int flags, moment time, struct timespec *left)
{
    BG_NEXT(clock_nanosleep);
    if (!bg_clock_lags(clock) || !can_shift(time))
        return next(clock, flags, time, left);
    bool is_relative = !(flags & TIMER_ABSTIME);
    clock = is_relative ? CLOCK_MONOTONIC : clock;
    struct timespec until = is_relative ? timespec_of(bg_now() + ns_of(time)) : *time;
    deadline end = {.own = &until};
    int result;
    do
        result = next(clock, TIMER_ABSTIME, shift(&end), NULL);
    while (result == 0 && has_moved(&end));
    if (result == EINTR && is_relative && left)
        find_time_left(left, ns_of(&until));
    return result;
}

int nanosleep(moment time, struct timespec *left)
{
    int cause = clock_nanosleep(CLOCK_MONOTONIC, 0, time, left);
    errno = cause ? cause : errno;
    return cause ? -1 : 0;
}

int thrd_sleep(moment time, struct timespec *left)
{
    int cause = clock_nanosleep(CLOCK_MONOTONIC, 0, time, left);
    return cause == EINTR ? -1 : cause ? -2 : 0;
}

int usleep(useconds_t microseconds)
{
    struct timespec time = timespec_of((int64_t)microseconds * 1000);
    return nanosleep(&time, NULL);
}

unsigned sleep(unsigned seconds)
{
    struct timespec time = {seconds, 0};
    return nanosleep(&time, &time) < 0 ? (unsigned)time.tv_sec : 0;
}

/* Linux resumes the next three itself, but counts the time that the thread took to stop. */
int ppoll(struct pollfd *fds, nfds_t count, moment time, const sigset_t *signals)
{
    BG_NEXT(ppoll);
    if (!can_shift(time) || !ns_of(time))
        return next(fds, count, time, signals);
    int64_t end = bg_now() + ns_of(time);
    struct timespec left = *time;
    int result;
    while ((result = next(fds, count, &left, signals)) == 0 && find_time_left(&left, end))
        continue;
    return result;
}

int pselect(int count, fd_set *restrict in, fd_set *restrict out, fd_set *restrict failed,
            const struct timespec *restrict time, const sigset_t *restrict signals)
{
    BG_NEXT(pselect);
    if (!can_shift(time) || !ns_of(time) || count < 0 || count > FD_SETSIZE)
        return next(count, in, out, failed, time, signals);
    /* A timeout empties the sets. */
    fd_set *sets[] = {in, out, failed}, asked[3];
    size_t size = (size_t)(count + CHAR_BIT - 1) / CHAR_BIT;
    for (size_t i = 0; i < 3; i++)
        if (sets[i])
            memcpy(&asked[i], sets[i], size);
    int64_t end = bg_now() + ns_of(time);
    struct timespec left = *time;
    int result;
    while ((result = next(count, in, out, failed, &left, signals)) == 0 &&
           find_time_left(&left, end))
        for (size_t i = 0; i < 3; i++)
            if (sets[i])
                memcpy(sets[i], &asked[i], size);
    return result;
}

int select(int count, fd_set *restrict in, fd_set *restrict out, fd_set *restrict failed,
           struct timeval *restrict timeout)
{
    BG_NEXT(select);
    if (!timeout || !timerisset(timeout) || timeout->tv_sec >= NEVER)
        return next(count, in, out, failed, timeout);
    struct timespec time = {timeout->tv_sec + timeout->tv_usec / 1000000,
                            timeout->tv_usec % 1000000 * 1000};
    if (!can_shift(&time))
        return next(count, in, out, failed, timeout);
    int64_t end = bg_now() + ns_of(&time);
    int result = pselect(count, in, out, failed, &time, NULL);
    find_time_left(&time, end);
    *timeout = (struct timeval){time.tv_sec, time.tv_nsec / 1000};
    return result;
}

/* The standard libraries of Rust and C++ make their timed waits through syscall(). */
long syscall(long number, ...)
{
    BG_NEXT(syscall);
    long a[6];
    va_list arguments;
    va_start(arguments, number);
    for (size_t i = 0; i < sizeof a / sizeof *a; i++)
        a[i] = va_arg(arguments, long);
    va_end(arguments);
    if (number != SYS_futex)
        return next(number, a[0], a[1], a[2], a[3], a[4], a[5]);

    deadline end = {.own = (moment)a[3]}; /* NOLINT(performance-no-int-to-ptr) */
    struct timespec until;
    /* A relative wait is turned into one with a deadline, which can be resumed. */
    if ((a[1] & ~FUTEX_PRIVATE_FLAG) == FUTEX_WAIT && can_shift(end.own)) {
        until = timespec_of(bg_now() + ns_of(end.own));
        end.own = &until;
        a[1] = (a[1] & FUTEX_PRIVATE_FLAG) | FUTEX_WAIT_BITSET;
        a[5] = FUTEX_BITSET_MATCH_ANY;
    }
    if ((a[1] & FUTEX_CMD_MASK) != FUTEX_WAIT_BITSET)
        return next(number, a[0], a[1], a[2], a[3], a[4], a[5]);
    long result;
    do
        result = next(number, a[0], a[1], a[2], shift(&end), a[4], a[5]);
    while (result < 0 && errno == ETIMEDOUT && has_moved(&end));
    return result;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
