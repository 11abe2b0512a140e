/* Many simulated checks of one benchmark, and what they came to. */
#ifndef BG_TESTS_TRIALS_H
#define BG_TESTS_TRIALS_H

#include "noises.h"

typedef struct {
    size_t verdicts[BG_VERDICT_COUNT]; /* of the first row */
    size_t failed;                     /* checks in which any row did */
    size_t rounds, most_rounds;
    double time; /* on average */
} totals;

static inline totals trials_of(bg_arena *arena, machine *host, size_t count, workload work)
{
    totals all = {0};
    for (size_t i = 0; i < count; i++) {
        bg_arena *scratch = bg_arena_child(arena);
        simulated one = simulate(scratch, host, work);
        bool failed = false;
        BG_EACH(const bg_result, result, one.results)
            failed |= result->status == BG_STATUS_FAIL;
        all.failed += failed;
        all.verdicts[one.results.items->verdict]++;
        all.rounds += one.rounds;
        all.most_rounds = one.rounds > all.most_rounds ? one.rounds : all.most_rounds;
        all.time += one.time / (double)count;
        bg_arena_free(scratch);
    }
    return all;
}

/* Of a command, in a check of so many benchmarks. */
static inline totals trials(bg_arena *arena, machine *host, size_t count, double time,
                            double change, size_t benchmarks)
{
    return trials_of(arena, host, count, (workload){time, change, 0, benchmarks});
}

#endif
