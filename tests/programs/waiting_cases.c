/*
 * A harness with a row for each way of waiting. Another thread keeps working meanwhile, so the
 * program is stopped in the middle of every wait.
 */
#include <errno.h>
#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

enum { MS = 40, NS = MS * 1000000, NS_PER_SECOND = 1000000000 };

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static const struct timespec *later(clockid_t clock)
{
    static struct timespec end;
    clock_gettime(clock, &end);
    end = (struct timespec){end.tv_sec + (end.tv_nsec + NS) / NS_PER_SECOND,
                            (end.tv_nsec + NS) % NS_PER_SECOND};
    return &end;
}

static void *work(void *unused)
{
    for (volatile int endless = 1; endless;)
        continue;
    return unused;
}

static void wait_for_condition(void)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
    const struct timespec *end = later(CLOCK_REALTIME);
    pthread_mutex_lock(&mutex);
    while (pthread_cond_timedwait(&condition, &mutex, end) != ETIMEDOUT)
        continue;
}

/* Linux interrupts these calls at every stop, so their users have to try again. */
static void wait_for_events(int masked)
{
    int events = epoll_create1(0), left = MS;
    struct epoll_event event;
    double end = milliseconds() + MS;
    while (left > 0 && (masked ? epoll_pwait(events, &event, 1, left, NULL)
                               : epoll_wait(events, &event, 1, left)) < 0)
        left = (int)(end - milliseconds() + 1);
}

/* Nothing is ever written to the pipe. */
static fd_set *silent(void)
{
    static fd_set files;
    int ends[2];
    FD_ZERO(&files);
    if (pipe(ends) == 0)
        FD_SET(ends[0], &files);
    return &files;
}

#define ROW(name, wait)                                       \
    do {                                                      \
        double start = milliseconds();                        \
        wait;                                                 \
        printf("%s took %f\n", name, milliseconds() - start); \
        fflush(stdout);                                       \
    } while (0)

int main(void)
{
    /* A handler would cut the waits short. */
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCONT);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);

    const struct timespec span = {0, NS};
    pthread_t worker;
    sem_t semaphore;
    int word = 0;
    pthread_create(&worker, NULL, work, NULL);
    sem_init(&semaphore, 0, 0);

    ROW("nanosleep", nanosleep(&span, NULL));
    ROW("usleep", usleep(MS * 1000));
    ROW("thrd_sleep", thrd_sleep(&span, NULL));
    ROW("deadline", clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, later(CLOCK_MONOTONIC), NULL));
    ROW("poll", poll(NULL, 0, MS));
    ROW("ppoll", ppoll(NULL, 0, &span, NULL));
    ROW("select", select(0, NULL, NULL, NULL, &(struct timeval){0, NS / 1000}));
    ROW("select_files", select(FD_SETSIZE, silent(), NULL, NULL, &(struct timeval){0, NS / 1000}));
    ROW("pselect", pselect(FD_SETSIZE, silent(), NULL, NULL, &span, NULL));
    ROW("epoll_wait", wait_for_events(0));
    ROW("epoll_pwait", wait_for_events(1));
    ROW("condition", wait_for_condition());
    ROW("semaphore", sem_timedwait(&semaphore, later(CLOCK_REALTIME)));
    ROW("join", pthread_timedjoin_np(worker, NULL, later(CLOCK_REALTIME)));
    ROW("clockjoin", pthread_clockjoin_np(worker, NULL, CLOCK_MONOTONIC, later(CLOCK_MONOTONIC)));
    ROW("futex", syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 0, &span, NULL, 0));
    ROW("futex_deadline", syscall(SYS_futex, &word, FUTEX_WAIT_BITSET_PRIVATE, 0,
                                  later(CLOCK_MONOTONIC), NULL, FUTEX_BITSET_MATCH_ANY));

    FILE *log = fopen("resumed", "a");
    sigpending(&signals);
    fprintf(log, "%d\n", sigismember(&signals, SIGCONT));
    return fclose(log);
}
