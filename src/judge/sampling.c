#include "judge/sampling.h"

#include <math.h>

#include "core/util/clock.h"

int64_t bg_real_clock(void *context)
{
    (void)context;
    return bg_now();
}

static void shuffle(size_t *order, size_t count, bg_random *random)
{
    for (size_t i = 0; i < count; i++) {
        size_t place = bg_random_below(random, i + 1);
        order[i] = order[place];
        order[place] = i;
    }
}

static int run_group(const bg_sampling *sampling, const size_t *group, size_t count, int64_t began,
                     bg_sampling_progress *all, bg_error *err)
{
    size_t order[BG_MOST_ARMS] = {0};
    shuffle(order, sampling->arms, sampling->random);
    int64_t started = sampling->now(sampling->context);
    if (sampling->run(sampling->context, group, count, order, err) < 0)
        return -1;
    int64_t ended = sampling->now(sampling->context);

    all->elapsed = (double)(ended - began);
    for (const size_t *number = group; number < group + count; number++) {
        bg_part_state *part = &sampling->parts[*number];
        part->elapsed += (double)(ended - started) / (double)count;
        part->rounds++;
        if (part->done || !bg_should_look(sampling->effort, part, *all))
            continue;
        bg_certainties found = sampling->look(sampling->context, *number);
        if (found.fails)
            all->failed_at = fmin(all->failed_at, all->elapsed);
        if (found.fails && found.timed == BG_SUSPECT) /* It has a failure to show already. */
            found.timed = BG_OPEN;
        bg_record_look(sampling->effort, part, *all, found.timed);
    }
    return 0;
}

int bg_take_rounds(const bg_sampling *sampling, bg_arena *arena, bg_error *err)
{
    size_t *open = BG_NEW(arena, size_t, sampling->part_count);
    int64_t began = sampling->now(sampling->context);
    bg_sampling_progress all = {0, sampling->effort.has_failed ? 0 : INFINITY};
    for (;;) {
        size_t count = 0;
        for (size_t number = 0; number < sampling->part_count; number++)
            if (!sampling->parts[number].done)
                open[count++] = number;
        if (!count)
            return 0;
        for (size_t at = 0, taken; at < count; at += taken) {
            taken =
                sampling->gather ? sampling->gather(sampling->context, open + at, count - at) : 1;
            if (run_group(sampling, open + at, taken, began, &all, err) < 0)
                return -1;
        }
    }
}
