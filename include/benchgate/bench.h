/*
 * Benchmarks for functions too fast to time as commands.
 *
 *     static void sum(bg_state *state, void *data)
 *     {
 *         while (bg_next(state))
 *             bg_keep(total(data));
 *     }
 *
 * Functions that return int give 0, or -1 on failure. Strings are copied. A suite and its states
 * belong to one thread, though a benchmark may start others. The library never ends the program.
 */
#ifndef BENCHGATE_BENCH_H
#define BENCHGATE_BENCH_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct bg_suite bg_suite;
typedef struct bg_state bg_state;

/*
 * A benchmark: set-up, one `while (bg_next(state))` loop, then clean-up. Only the loop is timed.
 * It is called once for each measurement, and not at all when another benchmark is wanted. Leaving
 * the loop early is an error, unless bg_state_fail() was called. Under the gate, each sample is a
 * new process, so set-up in main() would be repeated for every sample of every benchmark.
 */
typedef void bg_function(bg_state *state, void *data);

typedef enum { BG_LOWER_IS_BETTER, BG_HIGHER_IS_BETTER } bg_direction;

/* Returns NULL when memory runs out. Every function that takes a suite treats NULL as a failure. */
bg_suite *bg_suite_new(void);
/* Frees the suite and its latest comparison. NULL is allowed. */
void bg_suite_free(bg_suite *suite);
/* Why the latest failed call failed, or "". */
const char *bg_suite_error(const bg_suite *suite);

/* The next three need no checking: bg_suite_main() reports their failures, and runs nothing. */

/* Adds a benchmark, whose name must be unique. `data` is borrowed. */
int bg_suite_add(bg_suite *suite, const char *name, bg_function *function, void *data);
/* Benchmarks added from now on are named GROUP/NAME. NULL ends the group. */
int bg_suite_group(bg_suite *suite, const char *group);
/* Records a setting that all results depend on. Reports say where it differs between two sides. */
int bg_suite_context(bg_suite *suite, const char *key, const char *value);

/*
 * Runs the benchmarks as the arguments or the gate ask, and prints the results. Returns the exit
 * status: 0, 1 where a benchmark failed, or 2 for a mistake in the arguments or the suite. The
 * options are --list, --filter GLOB, --json FILE, --no-heap and --help. Nothing is judged here, so
 * a benchmark that is slow or leaks has not failed.
 */
int bg_suite_main(bg_suite *suite, int argc, char **argv);

/*
 * Starts a stage inside the loop. It lasts until the next stage or the end of the iteration. Each
 * of up to 64 names gives a result, BENCHMARK/NAME. A stage costs a reading of the clock.
 */
void bg_state_stage(bg_state *state, const char *name);
/*
 * Inside the loop, what lies between these two is neither timed nor counted as allocations. A pause
 * ends with its iteration at the latest, and adds some tens of nanoseconds. A benchmark that pauses
 * has no `cpu_time` or `cpu_percent`.
 */
void bg_state_pause(bg_state *state);
void bg_state_resume(bg_state *state);

/* Call the next four before or after the loop, where they cost nothing. The last value stands. */

/* Says how many items one iteration processes, which gives `items_per_second`. */
void bg_state_items(bg_state *state, double items);
/* Reports a rate of your own: bg_state_rate(state, "flops", 2.0 * n, "FLOP/s"). */
void bg_state_rate(bg_state *state, const char *name, double per_iteration, const char *unit);
/*
 * Reports a figure of your own, which is gated if `thresholds.metrics` names it. `unit` may be
 * NULL. The benchmark fails if the value is not finite, or if benchgate itself measures that name.
 */
void bg_state_metric(bg_state *state, const char *name, double value, const char *unit,
                     bg_direction better);
/* As bg_suite_context(), for this benchmark alone. */
void bg_state_context(bg_state *state, const char *key, const char *value);

/*
 * Sets the number of iterations over which the heap is counted, instead of 16. Call it before the
 * loop. Raise it to see a rarer allocation, and lower it for iterations that take seconds. They
 * follow two iterations of warm-up. All threads are counted, but no child process.
 */
void bg_state_heap_iterations(bg_state *state, uint64_t iterations);
/* Returns the iterations begun so far, warm-up included, by which to divide a total of your own. */
uint64_t bg_state_iterations(const bg_state *state);
/* Fails the benchmark with a message. bg_next() then returns false. */
__attribute__((format(printf, 2, 3))) void bg_state_fail(bg_state *state, const char *format, ...);

/* Only bg_next() calls this. A state begins with the number of iterations left in its batch. */
bool bg_state_next_batch(bg_state *state);

#pragma GCC visibility pop

/*
 * Whether to run another iteration. Warm-up, calibration and timing all happen in here. Even a slow
 * iteration is run once to warm up, and again to be timed. The percentiles come from iterations
 * that are timed singly, so they are no finer than the clock's step.
 */
static inline bool bg_next(bg_state *state)
{
#ifdef __cplusplus
    uint64_t *left = reinterpret_cast<uint64_t *>(state);
#else
    uint64_t *left = (uint64_t *)(void *)state;
#endif
    if (__builtin_expect(*left == 0, 0))
        return bg_state_next_batch(state);
    --*left;
    return true;
}

/*
 * bg_keep(value) makes the compiler compute a value that nothing uses, and assume that all memory
 * was read and changed. Given a pointer, it therefore keeps the writes to what that points at.
 */
#ifdef __cplusplus
}

extern "C++" template <typename Value> inline void bg_keep(const Value &value)
{
    if (sizeof(Value) <= sizeof(void *))
        __asm__ __volatile__("" : : "r,m"(value) : "memory");
    else
        __asm__ __volatile__("" : : "m"(value) : "memory");
}
#else
#define bg_keep(...)                                             \
    __extension__({                                              \
        __auto_type bg_kept_ = (__VA_ARGS__);                    \
        __asm__ __volatile__("" : : "r,m"(bg_kept_) : "memory"); \
    })
#endif

#endif
