/*
 * Penalised change-point detection with the biweight loss: P. Fearnhead and G. Rigaill,
 * "Changepoint Detection in the Presence of Outliers", JASA 114 (2019). Of all ways to cut the
 * series into levels it finds the cheapest, where a point costs its squared distance from its level
 * but never more than a cap, and each cut costs a penalty. A cut costs more than the cap, so a lone
 * outlier never earns one. Their recursion over the last level is run here on a grid of levels.
 * The model has no slopes, so a steady drift shows as shifts at arbitrary points along it.
 */
#include "core/stats/shifts.h"

#include <math.h>

#include "core/model/metric.h"
#include "core/stats/stats.h"
#include "core/util/text.h"
#include "core/util/units.h"

/* The cap is in standard deviations of the noise. Beyond three, a point is an outlier. */
#define CAP 3.0
/* With this step, no level is more than an eighth of a standard deviation from the grid. */
#define GRID_STEP 0.25
/* Counts repeat exactly, and distances are divided by the noise, so it must stay above zero. */
#define LEAST_NOISE 0.004
/* Two builds of one source can differ by 2% through code layout alone. */
#define LEAST_SHIFT 0.02
/* One point alone is only worth a remark where it would fail a check at the default threshold. */
#define LEAST_STRAY 0.10
/* The kernel counts resident memory in coarse steps. */
#define LEAST_RSS_SHIFT (BG_MEBIBYTE / 2)
/* With this many changes a series counts as noisy, and a repeated value as no fresh evidence. */
enum { MANY_CHANGES = 8 };

typedef BG_LIST(size_t) positions;

/* The points that count as evidence, on a scale where 0.01 is about 1%. */
typedef struct {
    bg_numbers values;
    positions points; /* the place of each value in the series */
    double noise;
} signal;

static double estimate_noise(bg_arena *scratch, bg_numbers values)
{
    bg_numbers steps = {0};
    for (size_t i = 1; i < values.count; i++)
        BG_PUSH(scratch, &steps, fabs(values.items[i] - values.items[i - 1]));
    /* The lower median is used, so that one step among three points is not taken for noise. */
    double typical = steps.count ? bg_sorted(scratch, steps).items[(steps.count - 1) / 2] : 0;
    /* The median step of normal noise is 0.954 deviations. A short series may understate it. */
    return fmax(LEAST_NOISE, typical / 0.954 * (1 + 6.0 / (double)values.count));
}

static signal signal_of(bg_arena *scratch, const bg_series *series)
{
    const bg_point *points = series->points.items;
    size_t changes = 0;
    double least = INFINITY, largest = 0;
    for (size_t i = 0; i < series->points.count; i++) {
        changes += i && points[i].value != points[i - 1].value;
        least = fmin(least, points[i].value);
        largest = fmax(largest, fabs(points[i].value));
    }
    signal found = {0};
    for (size_t i = 0; i < series->points.count; i++) {
        double value = points[i].value;
        if (changes >= MANY_CHANGES && i && value == points[i - 1].value)
            continue;
        BG_PUSH(scratch, &found.values, least > 0 ? log(value) : largest > 0 ? value / largest : 0);
        BG_PUSH(scratch, &found.points, i);
    }
    found.noise = estimate_noise(scratch, found.values);
    return found;
}

/* The best way found to explain the values so far. Its gain is the cost saved against the cap. */
typedef struct {
    double gain;
    size_t start; /* the point at which the last level starts */
} candidate;

/* Finds, for each value, where the last level starts in the best cutting of the values up to it. */
static const size_t *best_starts(bg_arena *scratch, bg_numbers values, double noise, double penalty)
{
    double low = INFINITY, high = -INFINITY;
    BG_EACH(const double, value, values) {
        low = fmin(low, *value);
        high = fmax(high, *value);
    }
    size_t reach = (size_t)(CAP / GRID_STEP);
    candidate *levels =
        BG_NEW(scratch, candidate, (size_t)((high - low) / noise / GRID_STEP) + 2 * reach + 2);
    size_t *starts = BG_NEW(scratch, size_t, values.count);
    candidate best = {0};
    /* A value gains nothing at a level beyond the cap, so only the near ones are visited. */
    for (size_t i = 0; i < values.count; i++) {
        double place = (values.items[i] - low) / noise / GRID_STEP + (double)reach;
        candidate cut = {best.gain - penalty, i};
        for (size_t at = (size_t)place - reach + 1; at <= (size_t)place + reach; at++) {
            double distance = ((double)at - place) * GRID_STEP;
            if (cut.gain > levels[at].gain)
                levels[at] = cut;
            levels[at].gain += CAP * CAP - distance * distance;
            if (levels[at].gain > best.gain)
                best = levels[at];
        }
        starts[i] = best.start;
    }
    return starts;
}

/* Appends the shifts among the evidence from `from` up to, but without, `to`. */
static void add_cuts(bg_series *out, bg_arena *scratch, const signal *evidence, size_t from,
                     size_t to)
{
    if (to == from)
        return;
    bg_numbers span = {.items = evidence->values.items + from, .count = to - from};
    /* A longer series has more places where noise could earn a cut, so each cut costs more. */
    double penalty = CAP * CAP + 1 + log((double)evidence->values.count);
    const size_t *starts = best_starts(scratch, span, evidence->noise, penalty);
    positions cuts = {0};
    for (size_t end = starts[span.count - 1]; end; end = starts[end - 1])
        BG_PUSH(scratch, &cuts, evidence->points.items[from + end]);
    while (cuts.count)
        BG_PUSH(scratch, &out->shifts, (bg_shift){.point = cuts.items[--cuts.count]});
}

static double level_of(bg_arena *arena, const bg_series *series, size_t from, size_t to)
{
    const bg_point *points = series->points.items;
    /* The median of two points that are far apart would be a level that nobody has measured. */
    if (to - from == 2 &&
        fabs(points[from + 1].value - points[from].value) > LEAST_STRAY * fabs(points[from].value))
        return points[from].value;
    bg_arena *scratch = bg_arena_child(arena);
    bg_numbers values = {.items = BG_NEW(scratch, double, to - from), .count = to - from};
    for (size_t i = from; i < to; i++)
        values.items[i - from] = points[i].value;
    double level = bg_median(scratch, values);
    bg_arena_free(scratch);
    return level;
}

static double cost_ratio(const bg_series *series, double before, double after)
{
    if (before == after)
        return 1;
    double ratio = series->higher_is_better ? before / after : after / before;
    return before >= 0 && after >= 0 && isfinite(ratio) ? ratio : NAN;
}

static bool differ(const bg_series *series, double before, double after, double share)
{
    double gap = fabs(after - before);
    return gap > share * fmin(fabs(before), fabs(after)) &&
           (gap > LEAST_RSS_SHIFT || !bg_metric_kind_of(series->metric).coarse);
}

/* Gives the candidates their levels, and keeps those that matter. */
static void keep_shifts(bg_arena *arena, bg_series *series, const bg_series *cut, double noise)
{
    size_t start = 0;
    for (size_t i = 0; i < cut->shifts.count; i++) {
        bg_shift shift = cut->shifts.items[i];
        size_t end = i + 1 < cut->shifts.count ? cut->shifts.items[i + 1].point : cut->points.count;
        double before =
            level_of(arena, series, shift.is_paired ? shift.point - 1 : start, shift.point);
        double after =
            level_of(arena, series, shift.point, shift.is_paired ? shift.point + 1 : end);
        bool rose = (after < before) == series->higher_is_better;
        /* An acceptance is evidence of a rise. A fall at that point must stand out from noise. */
        double least = !shift.accepted ? noise / 2 : rose ? 0 : CAP * noise;
        if (!differ(series, before, after, shift.is_paired ? 0 : fmax(LEAST_SHIFT, least)))
            continue;
        shift.accepted = rose ? shift.accepted : NULL;
        BG_PUSH(arena, &series->shifts, shift);
        start = shift.point;
    }
}

/* Gives each shift its levels and ratio, and returns the last level. */
static double measure_levels(bg_arena *arena, bg_series *series)
{
    bg_shift *shifts = series->shifts.items;
    double level = NAN;
    for (size_t i = 0; i <= series->shifts.count; i++) {
        double before = level;
        level = level_of(arena, series, i ? shifts[i - 1].point : 0,
                         i < series->shifts.count ? shifts[i].point : series->points.count);
        if (!i)
            continue;
        bg_shift *shift = &shifts[i - 1];
        shift->before = shift->is_paired ? series->points.items[shift->point - 1].value : before;
        shift->after = shift->is_paired ? series->points.items[shift->point].value : level;
        shift->ratio = cost_ratio(series, shift->before, shift->after);
    }
    return level;
}

void bg_find_shifts(bg_arena *arena, bg_series *series)
{
    bg_arena *scratch = bg_arena_child(arena);
    signal evidence = signal_of(scratch, series);
    bg_series cut = {.points = series->points};
    size_t from = 0;
    BG_EACH(const bg_shift, known, series->shifts) {
        size_t to = from;
        while (to < evidence.points.count && evidence.points.items[to] < known->point)
            to++;
        add_cuts(&cut, scratch, &evidence, from, to);
        BG_PUSH(scratch, &cut.shifts, *known);
        from = to;
    }
    add_cuts(&cut, scratch, &evidence, from, evidence.points.count);

    series->shifts.count = 0;
    keep_shifts(arena, series, &cut, evidence.noise);
    double level = measure_levels(arena, series);
    double latest = series->points.items[series->points.count - 1].value;
    series->ratio = cost_ratio(series, series->points.items[0].value, latest);
    if (series->points.items[series->points.count - 1].is_paired)
        series->strays = false;
    /* Two points cannot show how noisy a series is. */
    else if (series->points.count == 2 && !series->shifts.count)
        series->strays = differ(series, series->points.items[0].value, latest, LEAST_STRAY);
    else
        series->strays =
            differ(series, level, latest, fmax(LEAST_STRAY, expm1(CAP * evidence.noise)));
    bg_arena_free(scratch);
}
