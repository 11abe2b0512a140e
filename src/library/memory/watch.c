#include "library/memory/watch.h"

#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>

#include "benchgate/memory.h"
#include "guest/heap_preload.h"
#include "library/memory/redirect.h"

/* A process has one malloc, so this state is global. */
static struct {
    pthread_mutex_t lock;
    bool examined, preloaded;
    char uncounted[128];
    bg_tally recorded;       /* what the program's own allocators record */
    bg_tally local;          /* the whole tally, unless a preloaded counter keeps that */
    bg_tally *_Atomic whole; /* the tally of both malloc and the recorded allocations */
    bg_heap_watch *watches;
    size_t redirections;
} heap = {.lock = PTHREAD_MUTEX_INITIALIZER, .whole = &heap.local};

void bg_memory_record_allocation(size_t bytes)
{
    bg_tally_allocation(&heap.recorded, bytes);
    bg_tally_allocation(heap.whole, bytes);
}

void bg_memory_record_free(size_t bytes)
{
    bg_tally_deallocation(&heap.recorded, bytes);
    bg_tally_deallocation(heap.whole, bytes);
}

static void examine_process(void)
{
    if (heap.examined)
        return;
    heap.examined = true;
    bg_tally *(*find_tally)(void) = (bg_tally * (*)(void)) dlsym(RTLD_DEFAULT, BG_TALLY_SYMBOL);
    if (find_tally && find_tally()) {
        heap.preloaded = true;
        heap.whole = find_tally();
        return;
    }
    bg_counter_use(&heap.local);
    bg_obstacle obstacle = bg_redirect_prepare();
    if (obstacle != BG_COUNTABLE)
        snprintf(heap.uncounted, sizeof heap.uncounted, "the program %s",
                 bg_obstacle_text(obstacle));
}

bool bg_heap_lacks_counter(void)
{
    pthread_mutex_lock(&heap.lock);
    examine_process();
    pthread_mutex_unlock(&heap.lock);
    return !heap.preloaded && !heap.uncounted[0];
}

/* Reads a tally, passes its peak since the last call to all its watches, and resets that peak. */
static bg_heap_change read_tally(bg_tally *tally)
{
    int64_t live = tally->live;
    int64_t peak = atomic_exchange(&tally->recent_peak, live);
    bg_tally_raise(&tally->recent_peak, tally->live);
    for (bg_heap_watch *watch = heap.watches; watch; watch = watch->next)
        if (watch->tally == tally && watch->peak < peak)
            watch->peak = peak;
    return (bg_heap_change){
        .allocations = tally->allocations,
        .deallocations = tally->deallocations,
        .allocated_bytes = tally->allocated_bytes,
        .deallocated_bytes = tally->deallocated_bytes,
        .live = live,
    };
}

static void follow_malloc(bg_heap_watch *watch)
{
    examine_process();
    if (heap.uncounted[0]) {
        watch->uncounted = heap.uncounted;
    } else if (!heap.preloaded) {
        if (heap.redirections == 0)
            bg_counter_age_blocks();
        if (bg_redirect_begin()) {
            watch->redirects = true;
            heap.redirections++;
        } else {
            watch->uncounted = "the system forbids redirecting the program's calls to malloc";
            if (heap.redirections == 0)
                bg_redirect_end();
        }
    }
}

void bg_heap_watch_open(bg_heap_watch *watch, bool with_malloc)
{
    pthread_mutex_lock(&heap.lock);
    *watch = (bg_heap_watch){.next = heap.watches};
    if (with_malloc)
        follow_malloc(watch);
    watch->tally = with_malloc && !watch->uncounted ? heap.whole : &heap.recorded;
    watch->origin = read_tally(watch->tally);
    watch->peak = watch->origin.live;
    heap.watches = watch;
    pthread_mutex_unlock(&heap.lock);
}

void bg_heap_watch_close(bg_heap_watch *watch)
{
    if (!watch->tally)
        return;
    pthread_mutex_lock(&heap.lock);
    bg_heap_watch **link = &heap.watches;
    while (*link != watch)
        link = &(*link)->next;
    *link = watch->next;
    if (watch->redirects && --heap.redirections == 0)
        bg_redirect_end();
    watch->tally = NULL;
    pthread_mutex_unlock(&heap.lock);
}

void bg_heap_watch_refresh(const bg_heap_watch *watch)
{
    pthread_mutex_lock(&heap.lock);
    if (watch->redirects)
        bg_redirect_begin();
    pthread_mutex_unlock(&heap.lock);
}

bg_heap_change bg_heap_watch_read(bg_heap_watch *watch)
{
    pthread_mutex_lock(&heap.lock);
    bg_heap_change now = read_tally(watch->tally), origin = watch->origin;
    now.peak = watch->peak > now.live ? watch->peak : now.live;
    pthread_mutex_unlock(&heap.lock);
    return (bg_heap_change){
        .allocations = now.allocations - origin.allocations,
        .deallocations = now.deallocations - origin.deallocations,
        .allocated_bytes = now.allocated_bytes - origin.allocated_bytes,
        .deallocated_bytes = now.deallocated_bytes - origin.deallocated_bytes,
        .live = now.live - origin.live,
        .peak = now.peak - origin.live,
    };
}

int64_t bg_heap_in_use(void)
{
#ifndef __GLIBC__
    return heap.recorded.live;
#else
#if __GLIBC_PREREQ(2, 33)
    struct mallinfo2 account = mallinfo2();
#else
    struct mallinfo account = mallinfo();
#endif
    return (int64_t)account.uordblks + (int64_t)account.hblkhd + heap.recorded.live;
#endif
}
