#include "library/counting.h"

#include "core/model/policy.h"
#include "core/protocol/marks.h"
#include "core/util/clock.h"
#include "library/memory/growth.h"
#include "library/memory/watch.h"

/*
 * The counts are fixed, so that a faster and a slower version of the code count the very same
 * iterations. The warm-up leaves out what is allocated only once.
 */
enum { WARM_UP = 2, COUNTED = 16 };

typedef struct {
    bg_pass pass;
    bg_heap_watch watch;
    uint64_t begun;
    bool counting;
    bg_heap_change mark, totals;
    bg_growth growth;
    bool growth_is_open;
    int64_t warm_at;
} counter;

/* Adds the heap's changes since the last call to the totals, if they were being counted. */
static void update_totals(counter *self, bool count_from_here)
{
    bg_heap_change now = bg_heap_watch_read(&self->watch);
    if (self->counting) {
        self->totals.allocations += now.allocations - self->mark.allocations;
        self->totals.deallocations += now.deallocations - self->mark.deallocations;
        self->totals.allocated_bytes += now.allocated_bytes - self->mark.allocated_bytes;
        self->totals.deallocated_bytes += now.deallocated_bytes - self->mark.deallocated_bytes;
    }
    if (count_from_here != self->counting)
        bg_mark_timing();
    self->mark = now;
    self->counting = count_from_here;
}

static bool is_counted(const counter *self, uint64_t ordinal)
{
    return ordinal > WARM_UP && ordinal - WARM_UP <= self->pass.declared.heap_iterations;
}

static void charge(bg_pass *pass, size_t account)
{
    counter *self = (counter *)pass;
    update_totals(self, account != BG_PAUSED && is_counted(self, self->begun));
}

static uint64_t advance(bg_pass *pass)
{
    counter *self = (counter *)pass;
    if (self->begun == 0)
        bg_heap_watch_refresh(&self->watch);
    update_totals(self, is_counted(self, self->begun + 1));
    if (is_counted(self, self->begun))
        self->totals.peak = self->mark.peak;

    if (self->begun == WARM_UP) {
        self->growth = bg_growth_begin(self->mark.live, pass->declared.heap_iterations);
        self->warm_at = bg_now();
    } else if (self->begun > WARM_UP && self->growth_is_open) {
        self->growth_is_open =
            bg_growth_step(&self->growth, self->mark.live, bg_since(self->warm_at));
    }
    self->begun++;
    return self->growth_is_open || self->counting;
}

static void add_metrics(bg_measurement *to, bg_arena *arena, const counter *self)
{
    double iterations = (double)self->pass.declared.heap_iterations;
    const struct {
        const char *name;
        double value;
    } metrics[] = {
        {BG_PEAK_HEAP, (double)self->totals.peak},
        {BG_ALLOCATIONS, (double)self->totals.allocations / iterations},
        {BG_DEALLOCATIONS, (double)self->totals.deallocations / iterations},
        {BG_ALLOCATED_BYTES, (double)self->totals.allocated_bytes / iterations},
        {BG_DEALLOCATED_BYTES, (double)self->totals.deallocated_bytes / iterations},
        {BG_LEAKED_BYTES, (double)bg_growth_bytes(&self->growth)},
        {BG_LEAKED_PER_ITERATION, bg_growth_rate(&self->growth)},
    };
    for (size_t i = 0; i < BG_COUNT(metrics); i++)
        bg_metric_standard_entry(arena, to, metrics[i].name)->value = metrics[i].value;
}

void bg_count_routine(bg_measurement *to, bg_arena *arena, const bg_routine *routine)
{
    counter self = {
        .pass = {.advance = advance, .charge = charge, .declared.heap_iterations = COUNTED},
        .growth_is_open = true,
    };
    bg_error err;
    bg_heap_watch_open(&self.watch, true);
    const char *uncounted = self.watch.uncounted;
    bool failed = !uncounted && bg_pass_run(&self.pass, NULL, routine, &err) < 0;
    bg_heap_watch_close(&self.watch);

    to->in_process = true;
    if (uncounted)
        BG_PUSH(arena, &to->notes, bg_format(arena, "the heap was not counted: %s", uncounted));
    else if (failed)
        to->error = bg_copy(arena, err.message);
    else
        add_metrics(to, arena, &self);
}

typedef struct {
    bg_pass pass;
    uint64_t left;
} repeater;

static uint64_t run_what_is_left(bg_pass *pass)
{
    uint64_t size = ((repeater *)pass)->left;
    ((repeater *)pass)->left = 0;
    return size;
}

static void charge_nothing(bg_pass *pass, size_t account)
{
    (void)pass, (void)account;
}

void bg_repeat_routine(bg_measurement *to, bg_arena *arena, const bg_routine *routine,
                       uint64_t iterations)
{
    repeater self = {{.advance = run_what_is_left, .charge = charge_nothing}, iterations};
    bg_error err;
    if (bg_pass_run(&self.pass, NULL, routine, &err) < 0)
        to->error = bg_copy(arena, err.message);
}

bool bg_has_leaked(const bg_measurement *measurement)
{
    const bg_metric *leaked = bg_metric_find(measurement, BG_LEAKED_BYTES);
    return leaked && leaked->value > bg_policy_default().leak;
}
