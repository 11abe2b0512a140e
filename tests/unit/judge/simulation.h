/*
 * Runs the real sampling loop, judge and confirmation on a simulated machine, with a scripted
 * clock.
 */
#ifndef BG_TESTS_SIMULATION_H
#define BG_TESTS_SIMULATION_H

#include <math.h>

#include "core/stats/stats.h"
#include "core/util/random.h"
#include "judge/sampling.h"
#include "judge/suspects.h"

/* A machine: by what factor it slows the next run. */
typedef struct machine {
    double (*slowdown)(struct machine *);
    void *source;
    bg_random random;
    double state;
    bool in_turns;                /* then `slowdown` stands for a process's own luck */
    double tail_share, tail_cost; /* so many of head's runs take so many times as long */
} machine;

/* One benchmark of a check. Only its first row is changed. */
typedef struct {
    double time;    /* ns that the base takes for a row on an ideal machine */
    double change;  /* 0.1 is 10% slower */
    size_t rows;    /* of a harness; 0 for a command */
    size_t results; /* in the whole check */
} workload;

typedef struct {
    bg_results results;
    size_t rounds; /* the most that a row took in either measurement */
    double time;
} simulated;

typedef struct {
    bg_measurement arms[2]; /* head and the base */
    bg_evidence evidence;
    double times[2];
} simulated_row;

typedef struct {
    bg_arena *arena;
    machine *host;
    simulated_row *rows;
    simulated out;
} simulation;

static inline int64_t simulated_now(void *context)
{
    return (int64_t)((simulation *)context)->out.time;
}

static inline int simulated_round(void *context, const size_t *parts, size_t count,
                                  const size_t *order, bg_error *err)
{
    (void)count, (void)err;
    simulation *self = context;
    machine *host = self->host;
    simulated_row *row = &self->rows[*parts];
    for (size_t i = 0; i < 2; i++) {
        double time = row->times[order[i]] * host->slowdown(host);
        if (order[i] == 0 && host->tail_share > 0 &&
            bg_random_unit(&host->random) < host->tail_share)
            time *= host->tail_cost;
        BG_PUSH(self->arena, &row->arms[order[i]].metrics.items->samples, time);
        self->out.time += time;
    }
    return 0;
}

static inline bg_certainties simulated_look(void *context, size_t part)
{
    simulation *self = context;
    simulated_row *row = &self->rows[part];
    for (size_t arm = 0; arm < 2; arm++) {
        bg_metric *time = row->arms[arm].metrics.items;
        time->value = bg_median(self->arena, time->samples);
    }
    return bg_judge(&self->out.results.items[part], self->arena, &row->evidence);
}

/* Measures all the rows, or else the suspects. */
static inline simulated simulate_once(bg_arena *arena, machine *host, workload work,
                                      const bg_suspects *suspects)
{
    static bg_policy policy;
    policy = bg_policy_default();
    size_t rows = work.rows ? work.rows : 1, count = 0;
    simulation self = {arena, host, BG_NEW(arena, simulated_row, rows), .out = {.rounds = 0}};
    for (size_t i = 0; i < rows; i++) {
        const char *name = bg_format(arena, "%zu", i);
        if (suspects && !bg_is_suspect(suspects, name))
            continue;
        simulated_row *row = &self.rows[count++];
        *row = (simulated_row){
            {{.name = name}, {.name = name}},
            {&row->arms[0], &row->arms[1], .policy = &policy, .paired = true,
             .must_fail_twice = true, .comparisons = work.results},
            {work.time * (i ? 1 : 1 + work.change), work.time},
        };
        if (suspects)
            bg_recall_screening(&row->evidence, suspects);
        for (size_t arm = 0; arm < 2; arm++)
            bg_metric_standard_entry(arena, &row->arms[arm], "time");
    }
    self.out.results = (bg_results){BG_NEW(arena, bg_result, count), count, 0};

    bg_effort effort = bg_effort_with_defaults((bg_effort){0}, true);
    effort.total_time = effort.max_time;
    bg_sampling sampling = {
        .arms = 2,
        .parts = BG_NEW(arena, bg_part_state, count),
        .part_count = count,
        .effort = host->in_turns ? bg_effort_in_turns(effort, work.rows) : effort,
        .random = &host->random,
        .context = &self,
        .now = simulated_now,
        .run = simulated_round,
        .look = simulated_look,
    };
    bg_take_rounds(&sampling, arena, NULL);
    for (size_t i = 0; i < count; i++)
        if (sampling.parts[i].rounds > self.out.rounds)
            self.out.rounds = sampling.parts[i].rounds;
    return self.out;
}

static inline simulated simulate(bg_arena *arena, machine *host, workload work)
{
    simulated first = simulate_once(arena, host, work, NULL);
    bg_suspects suspects = bg_list_suspects(arena, first.results);
    if (!suspects.results.count)
        return first;
    simulated second = simulate_once(arena, host, work, &suspects);
    bg_settle_suspects(first.results, arena, &suspects,
                       (bg_second_measurement){.results = second.results});
    return (simulated){first.results, second.rounds > first.rounds ? second.rounds : first.rounds,
                       first.time + second.time};
}

#endif
