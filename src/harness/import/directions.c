#include "harness/import/directions.h"

#include "core/model/picks.h"
#include "harness/common/metrics.h"

static void drop_assumption(bg_strings *notes)
{
    size_t kept = 0;
    for (size_t i = 0; i < notes->count; i++)
        if (!bg_ends_with(notes->items[i], BG_IS_ASSUMED))
            notes->items[kept++] = notes->items[i];
    notes->count = kept;
}

static int set_direction(bg_measurement *result, bg_arena *arena, bg_better better, bool is_text,
                         bg_error *err)
{
    const bg_metric *main_metric = bg_main_metric(result);
    bool higher = better == BG_BETTER_HIGHER, is_used = false;
    BG_EACH(bg_metric, metric, result->metrics) {
        /* A harness knows the directions of its other metrics, but plain text does not. */
        if ((!is_text && metric != main_metric) || bg_unit_says_better(metric->unit))
            continue;
        if (!better)
            return bg_fail(err, BG_NO_DIRECTION_ERROR(result->name));
        metric->higher_is_better = higher;
        is_used = true;
    }
    if (is_used)
        drop_assumption(&result->notes);
    else if (better && main_metric && main_metric->higher_is_better != higher)
        BG_PUSH(arena, &result->notes,
                "`better` is ignored, since a time, a size or a rate has a direction of its own");
    return 0;
}

int bg_set_directions(bg_run *reported, bg_arena *arena, const bg_benchmark *benchmark,
                      bg_error *err)
{
    bool is_text = benchmark->harness->takes_figures;
    BG_EACH(bg_measurement, result, reported->measurements) {
        /* The C library's names may start with the benchmark's already. */
        const char *name = result->in_process
                               ? result->name
                               : bg_format(arena, "%s/%s", benchmark->name, result->name);
        bg_better better = bg_better_for(arena, &benchmark->policy, benchmark->name, name);
        if ((better || is_text) && set_direction(result, arena, better, is_text, err) < 0)
            return -1;
    }
    return 0;
}
