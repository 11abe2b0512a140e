/* Running totals of one heap, which any thread may add to. Bytes are those asked for. */
#ifndef BG_GUEST_HEAP_TALLY_H
#define BG_GUEST_HEAP_TALLY_H

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

/* A library and a counter of different releases never share a tally whose layouts differ. */
#define BG_TALLY_SYMBOL "benchgate_tally_1"

typedef struct {
    _Atomic int64_t allocations, deallocations, allocated_bytes, deallocated_bytes;
    _Atomic int64_t live; /* bytes in use, including blocks that are older than the tally */
    _Atomic int64_t peak;
    _Atomic int64_t recent_peak; /* a peak that a reader may lower to `live` */
} bg_tally;

static inline int64_t bg_tally_add(_Atomic int64_t *total, int64_t amount)
{
    return atomic_fetch_add_explicit(total, amount, memory_order_relaxed) + amount;
}

static inline void bg_tally_raise(_Atomic int64_t *peak, int64_t level)
{
    int64_t seen = *peak;
    while (level > seen && !atomic_compare_exchange_weak(peak, &seen, level))
        continue;
}

static inline void bg_tally_allocation(bg_tally *tally, size_t bytes)
{
    bg_tally_add(&tally->allocations, 1);
    bg_tally_add(&tally->allocated_bytes, (int64_t)bytes);
    int64_t live = bg_tally_add(&tally->live, (int64_t)bytes);
    bg_tally_raise(&tally->recent_peak, live);
    bg_tally_raise(&tally->peak, live);
}

static inline void bg_tally_deallocation(bg_tally *tally, size_t bytes)
{
    bg_tally_add(&tally->deallocations, 1);
    bg_tally_add(&tally->deallocated_bytes, (int64_t)bytes);
    bg_tally_add(&tally->live, -(int64_t)bytes);
}

#endif
