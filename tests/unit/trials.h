/* Many simulated checks of one benchmark, and what they came to. */
#ifndef BG_TESTS_TRIALS_H
#define BG_TESTS_TRIALS_H

#include "noises.h"

typedef struct {
    size_t verdicts[BG_VERDICT_COUNT], most_rounds;
    double latest_round; /* when one began, beyond the 16 that signed ranks may need */
} totals;

static inline totals trials(bg_arena *arena, machine *host, size_t count, double time,
                            double change, size_t benchmarks)
{
    totals all = {0};
    for (size_t i = 0; i < count; i++) {
        bg_arena *scratch = bg_arena_child(arena);
        simulated one = simulate(scratch, host, (double[]){time * (1 + change), time}, benchmarks);
        all.verdicts[one.result.verdict]++;
        all.most_rounds = one.rounds > all.most_rounds ? one.rounds : all.most_rounds;
        all.latest_round = fmax(all.latest_round, one.rounds > 16 ? one.last_round_began : 0);
        bg_arena_free(scratch);
    }
    return all;
}

#endif
