#include "guest/heap/sampling.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>

#include "core/protocol/marks.h"
#include "core/util/clock.h"
#include "core/util/random.h"
#include "guest/heap/counter.h"

/* Nobody knows how many blocks there will be, so the period doubles after every so many marks. */
enum { MARKS_PER_DOUBLING = 400, MOST_DOUBLINGS = 40 };

static bool by_bytes;
static _Atomic uint64_t marks, draws;

/* The thread may have blocked the signal, and the gate must see it here and now. */
static void send_mark(bg_mark mark)
{
#ifdef __GLIBC__
    int saved_errno = errno;
    sigset_t only, before;
    sigemptyset(&only);
    sigaddset(&only, BG_MARK_SIGNAL);
    pthread_sigmask(SIG_UNBLOCK, &only, &before);
    pthread_sigqueue(pthread_self(), BG_MARK_SIGNAL, (union sigval){.sival_ptr = &mark});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = saved_errno;
#else
    (void)mark; /* Only glibc's blocks are counted. */
#endif
}

static bool mark_allocation(void *block, size_t size)
{
    uint64_t doublings = marks / MARKS_PER_DOUBLING, amount = by_bytes ? size : 1;
    uint64_t period = UINT64_C(1) << (doublings < MOST_DOUBLINGS ? doublings : MOST_DOUBLINGS);
    if (bg_random_below(&(bg_random){draws++}, period) >= amount)
        return false;
    marks++;
    send_mark((bg_mark){BG_MARK_ALLOCATION, (uintptr_t)block, amount, period});
    return true;
}

static void mark_free(uintptr_t block)
{
    send_mark((bg_mark){.kind = BG_MARK_FREE, .block = block});
}

void bg_start_sampling(void)
{
    const char *cost = getenv(BG_PROFILE_VARIABLE);
    by_bytes = cost && strcmp(cost, BG_PROFILE_OF_BYTES) == 0;
    draws = (uint64_t)bg_now() << 16;
    if (by_bytes || (cost && strcmp(cost, BG_PROFILE_OF_BLOCKS) == 0))
        bg_counter_report_to((bg_block_reporter){mark_allocation, mark_free});
}
