#include "library/timing.h"

#include <math.h>
#include <string.h>

#include "core/protocol/marks.h"
#include "core/stats/stats.h"
#include "core/util/clock.h"
#include "core/util/units.h"
#include "os/processes.h"

/*
 * A batch is long beside a reading of the clock, and short enough that most batches escape
 * preemption. A brief sample is short so that the two arms of a round stay close in time.
 */
const bg_timing_plan bg_timing_brief = {
    .warm_up = 3 * BG_MILLISECOND,
    .batch = 0.5 * BG_MILLISECOND,
    .batches = 11 * BG_MILLISECOND,
    .singles = 2 * BG_MILLISECOND,
    .most_singles = 200,
    .now = bg_now,
    .preemptions = bg_thread_preemptions,
};

/* A round under the gate is long enough to meet late or rare costs, such as a cache that fills. */
const bg_timing_plan bg_timing_round = {
    .warm_up = 10 * BG_MILLISECOND,
    .batch = 0.5 * BG_MILLISECOND,
    .batches = 100 * BG_MILLISECOND,
    .singles = 2 * BG_MILLISECOND,
    .most_singles = 200,
    .now = bg_now,
    .preemptions = bg_thread_preemptions,
};

/* A figure that stands alone is averaged for longer, and its P99 rests on up to ten iterations. */
const bg_timing_plan bg_timing_thorough = {
    .warm_up = 50 * BG_MILLISECOND,
    .batch = 1 * BG_MILLISECOND,
    .batches = 400 * BG_MILLISECOND,
    .singles = 100 * BG_MILLISECOND,
    .most_singles = 1000,
    .now = bg_now,
    .preemptions = bg_thread_preemptions,
};

/* A compiler may collapse a loop that does nothing, whose batches then never take long enough. */
static const uint64_t largest_batch = 1ull << 40;

/* Time per iteration, batch by batch: a row for the total, then one for each stage. */
typedef struct {
    double *cells;
    size_t count, capacity;
} series;

typedef struct {
    bg_pass pass;
    const bg_timing_plan *plan;
    enum { IDLE, WARMING, BATCHES, SINGLES } phase;
    uint64_t size;
    int64_t phase_began, batch_began, charged_until;
    size_t account;
    int64_t spent[BG_ACCOUNTS];
    series batches, singles;
    bool *preempted; /* whether each batch was preempted */
    long preemptions;
    int64_t cpu_began;
    double cpu, wall; /* the CPU time and wall time of all the batches */
    uint64_t iterations;
    bool ever_paused;
} timer;

static series series_new(bg_arena *arena, size_t capacity)
{
    return (series){.cells = BG_NEW(arena, double, capacity *BG_ACCOUNTS), .capacity = capacity};
}

static bg_numbers row_of(const series *from, size_t account)
{
    return (bg_numbers){.items = from->cells + account * from->capacity, .count = from->count};
}

static void charge(bg_pass *pass, size_t account)
{
    timer *self = (timer *)pass;
    int64_t now = self->plan->now();
    self->spent[self->account] += now - self->charged_until;
    self->charged_until = now;
    self->account = account;
    self->ever_paused |= account == BG_PAUSED;
}

static size_t accounts_in_use(const timer *self)
{
    return BG_FIRST_STAGE + self->pass.declared.stages.count;
}

static void record(const timer *self, series *to, double took)
{
    double size = (double)self->size;
    row_of(to, BG_UNSTAGED).items[to->count] = (took - (double)self->spent[BG_PAUSED]) / size;
    for (size_t account = BG_FIRST_STAGE; account < accounts_in_use(self); account++)
        row_of(to, account).items[to->count] = (double)self->spent[account] / size;
    to->count++;
}

/* Returns whether the batch was too short to time well, and then lengthens the next. */
static bool calibrate(timer *self, double took)
{
    if (took >= self->plan->batch / 2 || self->size == largest_batch)
        return false;
    /* A very short batch is timed badly, so the next grows by ten times at most. */
    double factor = fmin(self->plan->batch / fmax(took, 1), 10);
    self->size = (uint64_t)fmin(ceil((double)self->size * factor), (double)largest_batch);
    return true;
}

static void begin_batches(timer *self)
{
    self->phase = BATCHES;
    self->batches.count = self->iterations = 0;
    self->phase_began = self->plan->now();
    self->cpu_began = bg_cpu_now();
}

/* One or two batches may both be preempted, so a third gets up to four times the planned time. */
static bool has_enough_batches(const timer *self, double spent)
{
    return self->batches.count == self->batches.capacity ||
           spent >= self->plan->batches * (self->batches.count < 3 ? 4 : 1);
}

/* Returns whether the loop goes on. */
static bool end_timed_batch(timer *self, int64_t now)
{
    self->preempted[self->batches.count] = self->plan->preemptions() != self->preemptions;
    record(self, &self->batches, (double)(now - self->batch_began));
    self->iterations += self->size;
    if (!has_enough_batches(self, (double)(now - self->phase_began)))
        return true;
    self->cpu = (double)(bg_cpu_now() - self->cpu_began);
    self->phase = SINGLES;
    self->wall = (double)(self->plan->now() - self->phase_began);
    self->phase_began = now;
    bool batched = self->size > 1;
    self->size = 1;
    return batched;
}

static bool end_batch(timer *self, int64_t now)
{
    double took = (double)(now - self->batch_began), in_phase = (double)(now - self->phase_began);
    switch (self->phase) {
    case IDLE:
        bg_mark_timing();
        self->phase = WARMING;
        self->phase_began = now;
        return true;
    case WARMING:
        if (!calibrate(self, took) && in_phase >= self->plan->warm_up)
            begin_batches(self);
        return true;
    case BATCHES:
        /* A slow start misled the calibration, so the batches so far were warm-up too. */
        if (!calibrate(self, took))
            return end_timed_batch(self, now);
        begin_batches(self);
        return true;
    default:
        record(self, &self->singles, took);
        return self->singles.count < self->singles.capacity && in_phase < self->plan->singles;
    }
}

static uint64_t advance(bg_pass *pass)
{
    timer *self = (timer *)pass;
    if (!end_batch(self, self->plan->now())) {
        bg_mark_timing();
        return 0;
    }
    memset(self->spent, 0, accounts_in_use(self) * sizeof *self->spent);
    if (self->phase == BATCHES)
        self->preemptions = self->plan->preemptions();
    self->batch_began = self->charged_until = self->plan->now();
    return self->size;
}

/* Measures what reading the clock adds to an iteration that is timed alone. */
static double clock_cost(bg_arena *arena, const bg_timing_plan *plan)
{
    double gaps[31];
    for (size_t i = 0; i < BG_COUNT(gaps); i++) {
        int64_t before = plan->now();
        gaps[i] = (double)(plan->now() - before);
    }
    return bg_median(arena, (bg_numbers){.items = gaps, .count = BG_COUNT(gaps)});
}

/*
 * Takes a mean, because a median would miss a cost that comes only now and then, such as a rehash.
 * It leaves out preempted batches, unless under a quarter would be left to stand for the rest.
 */
static double typical(bg_arena *arena, const timer *self, bg_numbers batches)
{
    double sum = 0;
    size_t clean = 0;
    for (size_t i = 0; i < batches.count; i++) {
        sum += self->preempted[i] ? 0 : batches.items[i];
        clean += !self->preempted[i];
    }
    if (4 * clean >= batches.count)
        return sum / (double)clean;
    double median = bg_median(arena, batches);
    return median > 0 ? median : bg_mean(batches);
}

/* Returns the time per iteration. */
static double add_time(bg_measurement *to, bg_arena *arena, const timer *self, size_t account)
{
    bg_numbers batches = row_of(&self->batches, account);
    bg_metric *time = bg_metric_standard_entry(arena, to, BG_TIME);
    time->value = typical(arena, self, batches);

    double cost = clock_cost(arena, self->plan);
    bg_numbers singles = self->singles.count ? row_of(&self->singles, account) : batches;
    BG_EACH(const double, single, singles)
        BG_PUSH(arena, &time->operations, fmax(*single - cost, 0));
    time->percentiles = bg_percentiles_of(arena, time->operations);
    to->in_process = true;
    return time->value;
}

static void add_metrics(bg_measurement *to, bg_arena *arena, const timer *self)
{
    double per_second = BG_SECOND / add_time(to, arena, self, BG_UNSTAGED);
    /* The CPU clock is too slow to read at every pause. */
    if (!self->ever_paused) {
        bg_metric_standard_entry(arena, to, BG_CPU_TIME)->value =
            self->cpu / (double)self->iterations;
        bg_metric_standard_entry(arena, to, BG_CPU_PERCENT)->value = 100 * self->cpu / self->wall;
    }
    const bg_declared *declared = &self->pass.declared;
    if (isfinite(per_second)) {
        bg_metric_standard_entry(arena, to, BG_OPS_PER_SECOND)->value = per_second;
        BG_EACH(const bg_metric, rate, declared->rates.metrics)
            bg_metric_entry(arena, to, rate->name, rate->unit, true)->value =
                rate->value * per_second;
    }
    BG_EACH(const bg_metric, own, declared->own.metrics)
        bg_metric_entry(arena, to, own->name, own->unit, own->higher_is_better)->value = own->value;
    BG_EACH(const bg_property, property, declared->own.context)
        bg_property_set(arena, &to->context, *property);
}

static void add_stages(bg_run *run, bg_arena *arena, const timer *self, const char *name)
{
    for (size_t account = BG_FIRST_STAGE; account < accounts_in_use(self); account++) {
        if (bg_mean(row_of(&self->batches, account)) == 0)
            continue;
        const char *stage = self->pass.declared.stages.items[account - BG_FIRST_STAGE];
        bg_measurement *entry = bg_run_entry(arena, run, bg_format(arena, "%s/%s", name, stage));
        entry->stage_of = name;
        add_time(entry, arena, self, account);
    }
}

void bg_time_routine(bg_run *run, bg_arena *arena, const bg_routine *routine,
                     const bg_timing_plan *plan)
{
    bg_arena *scratch = bg_arena_child(arena);
    timer self = {
        .pass = {.advance = advance, .charge = charge},
        .plan = plan,
        .size = 1,
        /* A batch that is kept takes at least half of the planned time. */
        .batches = series_new(scratch, (size_t)(2 * plan->batches / plan->batch)),
        .singles = series_new(scratch, plan->most_singles),
    };
    self.preempted = BG_NEW(scratch, bool, self.batches.capacity);
    bg_error err;
    bg_measurement *entry = bg_run_entry(arena, run, routine->name);
    entry->in_process = true;
    if (bg_pass_run(&self.pass, scratch, routine, &err) < 0) {
        entry->error = bg_copy(arena, err.message);
    } else {
        add_metrics(entry, arena, &self);
        add_stages(run, arena, &self, entry->name);
    }
    bg_arena_free(scratch);
}
