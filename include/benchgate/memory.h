/*
 * Real heap figures for any stretch of a program, and a leak detector built on them. malloc and its
 * relatives, C++'s new among them, are counted in every thread, and only while something watches.
 * Bytes are those asked for, and a realloc is one free and one allocation.
 *
 * Outside the gate, counting misses a library that is loaded after the start, and a pointer to
 * malloc or free that was copied before it. malloc cannot be counted at all in a program that is
 * static or sanitized, or that replaces it.
 *
 * The library owns the structs that it hands out, and later releases may add members at their ends.
 */
#ifndef BENCHGATE_MEMORY_H
#define BENCHGATE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* What has happened to the heap since a profiler was started. */
typedef struct {
    /* Why malloc could not be counted, or NULL. If set, the rest is only what was recorded. */
    const char *uncounted;
    uint64_t peak_bytes, current_bytes; /* the bytes in use above the level at the start */
    /* Freeing a block from before the start may lower `current_bytes`, and add to no total. */
    uint64_t allocated_bytes, freed_bytes;
    uint64_t allocations, frees;
    double freed_ratio;           /* freed over allocated bytes; 1 when nothing was allocated */
    double mean_allocation_bytes; /* the mean size of an allocation, or 0 when there was none */
} bg_memory_stats;

/*
 * Call these from allocators of your own, in any thread. Every running profiler, leak detector and
 * counted benchmark sees them as it sees malloc and free. Profilers and leak detectors see them
 * even where malloc cannot be counted.
 */
void bg_memory_record_allocation(size_t bytes);
void bg_memory_record_free(size_t bytes);

typedef struct bg_leak_detector bg_leak_detector;

typedef struct {
    const char *uncounted; /* why malloc could not be counted, or NULL */
    /* The level at the start includes malloc's overhead. The growth is counted call by call. */
    uint64_t start_bytes, current_bytes;
    int64_t growth_bytes;
    uint64_t threshold_bytes;
    bool is_leak;                          /* The growth is over the threshold. */
    uint64_t live_allocations, live_bytes; /* allocated less freed, since the start */
    const char *text;                      /* the report for people, in lines */
} bg_leak_report;

/* Returns NULL when memory runs out. A detector belongs to one thread at a time. */
bg_leak_detector *bg_leak_detector_new(void);
/* Ends the watching, and frees the detector. NULL is allowed. */
void bg_leak_detector_free(bg_leak_detector *detector);
/* Why the latest failed call failed, or "". */
const char *bg_leak_detector_error(const bg_leak_detector *detector);

/* Sets the growth to allow, instead of 1 MiB. */
void bg_leak_detector_threshold(bg_leak_detector *detector, uint64_t bytes);
/*
 * Takes the heap's present size as the level to stay at, forgetting any earlier one. Returns 0, or
 * -1 for a NULL detector.
 */
int bg_leak_detector_start(bg_leak_detector *detector);
/* Returns 1 for a leak, 0 for none, and -1 where bg_leak_detector_report() would fail. */
int bg_leak_detector_check(bg_leak_detector *detector);
/*
 * Reports on the heap as it is now. The report is valid until the next call. Returns NULL before
 * the start, and where malloc cannot be counted and nothing was recorded.
 */
const bg_leak_report *bg_leak_detector_report(bg_leak_detector *detector);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
