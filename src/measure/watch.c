#include "measure/watch.h"

#include <math.h>

#include "core/util/clock.h"
#include "core/util/units.h"

/* Each look disturbs the command a little, so even cheap ones come no oftener than this. */
static const double SHORTEST_PAUSE = 10 * BG_MILLISECOND;
/* Looking takes a core, and weighing holds up page faults, so each gets a fiftieth of the time. */
static const double PAUSE_PER_COST = 50;
/* Processes are weighed together only if that could raise the total by this factor. */
static const double WORTH_WEIGHING = 1.05;

static int64_t after_pause(int64_t started)
{
    return bg_now() + (int64_t)fmax(SHORTEST_PAUSE, PAUSE_PER_COST * bg_since(started));
}

bg_watch bg_watch_open(bg_arena *arena, const bg_job *job)
{
    return (bg_watch){.job = job,
                      .family = bg_family_open(arena, bg_launcher_id(job->launcher),
                                               bg_launcher_is_alone(job->launcher)),
                      .next_look = after_pause(bg_now())};
}

void bg_watch_update(bg_watch *watch)
{
    size_t ended = bg_rows_ended(watch->job);
    bool has_news = ended > watch->rows.count;
    int64_t started = bg_now();
    if (!has_news && started < watch->next_look)
        return;
    bg_family_find(&watch->family);
    bg_peaks peaks = bg_family_peaks(&watch->family, has_news);
    watch->next_look = after_pause(started);
    watch->peak = fmax(watch->peak, peaks.largest);
    watch->total = fmax(watch->total, peaks.largest);

    if (has_news) {
        watch->last_batch = watch->rows.count;
        while (watch->rows.count < ended)
            BG_PUSH(watch->family.arena, &watch->rows, watch->peak);
        watch->peak = 0;
    }
    started = bg_now();
    if (!watch->job->row_end && peaks.sum > WORTH_WEIGHING * watch->total &&
        started >= watch->next_weighing) {
        watch->total = fmax(watch->total, bg_family_total(&watch->family));
        watch->next_weighing = after_pause(started);
    }
}

/* A harness may be gone before its last rows are seen to end, but then its parent has the peak. */
void bg_watch_close(bg_watch *watch, bg_execution *outcome)
{
    bg_watch_update(watch);
    bg_family_close(&watch->family);
    double at_exit = outcome->peak_rss;
    for (size_t row = 0; row < watch->rows.count; row++) {
        double *peak = &watch->rows.items[row];
        *peak = row >= watch->last_batch || *peak == 0 ? fmax(*peak, at_exit) : *peak;
        outcome->peak_rss = fmax(outcome->peak_rss, *peak);
    }
    outcome->row_peaks = watch->rows;
    outcome->total_rss = fmax(watch->total, outcome->peak_rss);
}
