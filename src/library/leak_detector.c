/* Implements the leak detector of benchgate/memory.h. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "benchgate/memory.h"
#include "core/model/policy.h"
#include "core/util/units.h"
#include "library/memory/watch.h"

/* A detector is one allocation, so that using it never disturbs the heap that it watches. */
struct bg_leak_detector {
    bg_heap_watch watch;
    bg_leak_report report;
    char text[512], error[256];
};

bg_leak_detector *bg_leak_detector_new(void)
{
    bg_leak_detector *detector = calloc(1, sizeof *detector);
    bg_leak_detector_threshold(detector, (uint64_t)bg_policy_default().leak);
    return detector;
}

void bg_leak_detector_free(bg_leak_detector *detector)
{
    if (detector)
        bg_heap_watch_close(&detector->watch);
    free(detector);
}

const char *bg_leak_detector_error(const bg_leak_detector *detector)
{
    return detector ? detector->error : "out of memory";
}

void bg_leak_detector_threshold(bg_leak_detector *detector, uint64_t bytes)
{
    if (detector)
        detector->report.threshold_bytes = bytes;
}

static uint64_t not_below_zero(int64_t number)
{
    return number > 0 ? (uint64_t)number : 0;
}

int bg_leak_detector_start(bg_leak_detector *detector)
{
    if (!detector)
        return -1;
    bg_heap_watch_close(&detector->watch);
    bg_heap_watch_open(&detector->watch, true);
    detector->report.start_bytes = not_below_zero(bg_heap_in_use());
    return 0;
}

static bg_label show_bytes(uint64_t bytes)
{
    return bg_show((double)bytes, "bytes");
}

static void describe(bg_leak_detector *detector)
{
    const bg_leak_report *report = &detector->report;
    snprintf(detector->text, sizeof detector->text,
             "%s: the heap %s by %s, and may grow by %s\n"
             "  at the start  %s\n"
             "  now           %s\n"
             "  still live    %s in %" PRIu64 " allocation%s\n%s%s%s",
             report->is_leak ? "leak" : "no leak", report->growth_bytes < 0 ? "shrank" : "grew",
             show_bytes((uint64_t)imaxabs(report->growth_bytes)).text,
             show_bytes(report->threshold_bytes).text, show_bytes(report->start_bytes).text,
             show_bytes(report->current_bytes).text, show_bytes(report->live_bytes).text,
             report->live_allocations, bg_plural(report->live_allocations),
             report->uncounted ? "  malloc is not counted: " : "",
             report->uncounted ? report->uncounted : "", report->uncounted ? "\n" : "");
}

const bg_leak_report *bg_leak_detector_report(bg_leak_detector *detector)
{
    if (!detector)
        return NULL;
    if (!detector->watch.tally) {
        snprintf(detector->error, sizeof detector->error,
                 "the leak detector has not been started; call bg_leak_detector_start() first");
        return NULL;
    }
    bg_heap_change change = bg_heap_watch_read(&detector->watch);
    if (detector->watch.uncounted && !change.allocations && !change.deallocations) {
        snprintf(detector->error, sizeof detector->error, "the heap cannot be counted: %s",
                 detector->watch.uncounted);
        return NULL;
    }
    bg_leak_report *report = &detector->report;
    report->uncounted = detector->watch.uncounted;
    report->current_bytes = not_below_zero((int64_t)report->start_bytes + change.live);
    report->growth_bytes = change.live;
    report->is_leak = not_below_zero(change.live) > report->threshold_bytes;
    report->live_allocations = not_below_zero(change.allocations - change.deallocations);
    report->live_bytes = not_below_zero(change.allocated_bytes - change.deallocated_bytes);
    report->text = detector->text;
    describe(detector);
    return report;
}

int bg_leak_detector_check(bg_leak_detector *detector)
{
    const bg_leak_report *report = bg_leak_detector_report(detector);
    return report ? report->is_leak : -1;
}
