#include "core/stats/chain.h"

#include <math.h>

#include "core/stats/stats.h"

/* From this step on, a check with the default thresholds says `slower` or `improved`. */
static const double NOTABLE = 1.05;

/* An acceptance may have announced this shift already. */
static void mark_shift(bg_arena *arena, bg_series *series, size_t point)
{
    if (!series->shifts.count || series->shifts.items[series->shifts.count - 1].point != point)
        BG_PUSH(arena, &series->shifts, (bg_shift){.point = point});
    series->shifts.items[series->shifts.count - 1].is_paired = true;
}

void bg_chain_add(bg_arena *arena, bg_series *series, size_t commit, double recorded,
                  const bg_point *reference, bg_ratio paired)
{
    size_t count = series->points.count;
    bg_point point = {commit, recorded, recorded, false};
    bg_point last = count ? series->points.items[count - 1] : point;
    if (reference && reference->value > 0 && last.value > 0 && recorded > 0) {
        double power = series->higher_is_better ? -1 : 1;
        /* The reference is the last point, unless a commit has brought back an older recording. */
        double so_far = pow(reference->value / last.value, power), step = so_far * paired.ratio;
        point.value = reference->value * pow(paired.ratio, power);
        point.is_paired = true;
        if ((step > NOTABLE && so_far * paired.low > 1) ||
            (step < 1 / NOTABLE && so_far * paired.high < 1))
            mark_shift(arena, series, count);
    } else if (last.recorded > 0) {
        point.value = recorded * (last.value / last.recorded);
    }
    BG_PUSH(arena, &series->points, point);
}

void bg_chain_continue(bg_arena *arena, bg_series *series, const bg_series *other)
{
    BG_EACH(const bg_point, point, other->points)
        BG_PUSH(arena, &series->points,
                (bg_point){point->commit, point->value, NAN, point->is_paired});
    BG_EACH(const bg_shift, shift, other->shifts)
        BG_PUSH(arena, &series->shifts, *shift);
}

/* A busy machine only ever adds cost, so the median takes the cheaper of two middle scales. */
void bg_chain_rescale(bg_arena *arena, bg_series *series)
{
    bg_arena *scratch = bg_arena_child(arena);
    bg_numbers scales = {0};
    BG_EACH(const bg_point, point, series->points)
        if (point->recorded > 0 && point->value > 0)
            BG_PUSH(scratch, &scales, point->recorded / point->value);
    size_t middle = (scales.count - !series->higher_is_better) / 2;
    double scale = scales.count ? bg_sorted(scratch, scales).items[middle] : 1;
    BG_EACH(bg_point, point, series->points)
        point->value *= scale;
    bg_arena_free(scratch);
}
