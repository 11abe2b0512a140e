#include "output/report/charts.h"

#include <math.h>

#include "core/stats/stats.h"

/* Ratios beyond these limits are drawn at the edge, so that one outlier cannot flatten the rest. */
static const double SMALLEST_RATIO = 0.5, LARGEST_RATIO = 2;

static double clamped_log(double ratio)
{
    return isnan(ratio) ? NAN : log(fmin(LARGEST_RATIO, fmax(SMALLEST_RATIO, ratio)));
}

bg_scale bg_ratio_scale(const bg_summary *summary)
{
    bg_scale scale = {log(0.9), log(1.15)};
    BG_EACH(const bg_result, result, summary->report->results) {
        bg_selection shown = bg_select_findings(summary->arena, result, false);
        BG_EACH(const bg_finding *, each, shown) {
            const bg_finding *finding = *each;
            bg_scale_include(&scale, clamped_log(finding->change.low));
            bg_scale_include(&scale, clamped_log(finding->change.ratio));
            bg_scale_include(&scale, clamped_log(finding->change.high));
            bg_scale_include(&scale, clamped_log(1 + finding->threshold));
        }
    }
    double margin = 0.06 * (scale.high - scale.low);
    return (bg_scale){scale.low - margin, scale.high + margin};
}

static double place_ratio(bg_scale scale, double ratio)
{
    return bg_scale_place(scale, log(fmax(ratio, 1e-9)));
}

static void draw_ticks(bg_page page, bg_scale scale, const int *percents, size_t count)
{
    enum { SPACING = 12, NEAR_ZERO = 8, EDGE = 5 };
    double zero = place_ratio(scale, 1), last = zero;
    for (size_t i = 0; i < count; i++) {
        double at = place_ratio(scale, 1 + percents[i] / 100.0);
        if (fabs(at - last) < (last == zero ? NEAR_ZERO : SPACING) || at < EDGE || at > 100 - EDGE)
            continue;
        bg_text_addf(page.out, "<text x=\"%.1f%%\" y=\"13\">%+d%%</text>", at, percents[i]);
        last = at;
    }
}

void bg_draw_ratio_axis(bg_page page, bg_scale scale)
{
    static const int better[] = {-5, -10, -20, -30, -50}, worse[] = {5, 10, 20, 30, 50, 100};
    bg_text_addf(page.out,
                 "<svg class=\"axis\" aria-hidden=\"true\"><defs><pattern id=\"hatch\" width=\"6\" "
                 "height=\"6\" patternUnits=\"userSpaceOnUse\" patternTransform=\"rotate(45)\">"
                 "<rect width=\"6\" height=\"6\"/><line y2=\"6\"/></pattern></defs>"
                 "<text x=\"%.1f%%\" y=\"13\">0</text>",
                 place_ratio(scale, 1));
    draw_ticks(page, scale, better, BG_COUNT(better));
    draw_ticks(page, scale, worse, BG_COUNT(worse));
    bg_text_add(page.out, "</svg>");
}

static void draw_band(bg_page page, const char *style, double from, double to)
{
    if (to > from)
        bg_text_addf(page.out,
                     "<rect class=\"%s\" x=\"%.1f%%\" width=\"%.1f%%\" height=\"100%%\"/>", style,
                     from, to - from);
}

static void draw_upright(bg_page page, const char *style, double at)
{
    bg_text_addf(page.out, "<line class=\"%s\" x1=\"%.1f%%\" x2=\"%.1f%%\" y2=\"100%%\"/>", style,
                 at, at);
}

static void draw_bands(bg_page page, bg_scale scale, const bg_finding *finding)
{
    double fail = isnan(finding->threshold) ? 100 : place_ratio(scale, 1 + finding->threshold);
    if (!isnan(finding->improvement))
        draw_band(page, "better", 0, place_ratio(scale, 1 - finding->improvement));
    if (!isnan(finding->warn))
        draw_band(page, "slower", place_ratio(scale, 1 + finding->warn), fail);
    draw_band(page, "over", fail, 100);
    if (fail < 100)
        draw_upright(page, "limit", fail);
}

/* A marker's shape repeats what its colour says, for readers who cannot tell the colours apart. */
static const char *marker_for(const bg_finding *finding, double at)
{
    if (at <= 0 || at >= 100)
        return at <= 0 ? "M0 0l10-6v12z" : "M0 0l-10-6v12z";
    if (finding->status >= BG_STATUS_FAIL)
        return "M0-7l7 7-7 7-7-7z";
    if (finding->status == BG_STATUS_WARN)
        return "M0-7l6.5 12h-13z";
    return "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0";
}

void bg_draw_ratio(bg_page page, bg_scale scale, const bg_finding *finding)
{
    bg_ratio change = finding->change;
    if (isnan(change.ratio))
        return;
    bg_text_add(page.out, "<svg class=\"ratio\" role=\"img\">");
    bg_page_element(page, "title", NULL, bg_describe_finding(page.arena, finding));
    if (finding->gated)
        draw_bands(page, scale, finding);
    draw_upright(page, "zero", place_ratio(scale, 1));
    if (change.low < change.high)
        bg_text_addf(
            page.out,
            "<line class=\"interval\" x1=\"%.1f%%\" x2=\"%.1f%%\" y1=\"50%%\" y2=\"50%%\"/>",
            place_ratio(scale, change.low), place_ratio(scale, change.high));
    double at = place_ratio(scale, change.ratio);
    bg_text_addf(page.out, "<svg x=\"%.1f%%\" y=\"50%%\"><path d=\"%s\"/></svg></svg>", at,
                 marker_for(finding, at));
}

static void draw_arm(bg_page page, bg_scale scale, const char *arm, bg_numbers samples,
                     const char *unit)
{
    if (!samples.count)
        return;
    bg_numbers sorted = bg_sorted(page.arena, samples);
    double lower = bg_scale_place(scale, bg_quantile(sorted, 0.25));
    double upper = bg_scale_place(scale, bg_quantile(sorted, 0.75));
    double median = bg_quantile(sorted, 0.5);

    bg_page_element(page, "span", NULL, arm);
    bg_text_addf(page.out, "<svg class=\"samples %s\" aria-hidden=\"true\">", arm);
    draw_band(page, "quartiles", lower, upper);
    for (size_t i = 0; i < sorted.count; i++) /* Neighbours take different heights. */
        bg_text_addf(page.out, "<circle cx=\"%.1f%%\" cy=\"%zu\" r=\"2.5\"/>",
                     bg_scale_place(scale, sorted.items[i]), 6 + (i * 2 + 2) % 5 * 4);
    draw_upright(page, "median", bg_scale_place(scale, median));
    bg_text_add(page.out, "</svg>");
    bg_page_element(page, "span", "figure", bg_describe_value(page.arena, median, unit));
}

static void open_figure(bg_page page, const char *caption)
{
    bg_text_add(page.out, "<figure>");
    bg_page_element(page, "figcaption", NULL, caption);
    bg_text_add(page.out, "<div class=\"plot\">");
}

void bg_draw_samples(bg_page page, const bg_finding *finding)
{
    if (finding->base_samples.count < 2 && finding->head_samples.count < 2)
        return;
    bg_scale scale = BG_EMPTY_SCALE;
    BG_EACH(const double, sample, finding->base_samples)
        bg_scale_include(&scale, *sample);
    BG_EACH(const double, sample, finding->head_samples)
        bg_scale_include(&scale, *sample);
    if (scale.low == scale.high)
        return;

    open_figure(page,
                bg_format(page.arena, "Samples of %s, with quartiles and median", finding->name));
    draw_arm(page, scale, "base", finding->base_samples, finding->unit);
    draw_arm(page, scale, "head", finding->head_samples, finding->unit);
    bg_text_add(page.out, "<div class=\"ends\">");
    bg_page_element(page, "span", NULL, bg_describe_value(page.arena, scale.low, finding->unit));
    bg_page_element(page, "span", NULL, bg_describe_value(page.arena, scale.high, finding->unit));
    bg_text_add(page.out, "</div></div></figure>\n");
}

typedef struct {
    double base, head;
} times;

/* An unknown time is zero. */
static times times_of(const bg_result *stage)
{
    const bg_finding *time = bg_finding_find(stage, BG_TIME);
    return time ? (times){fmax(0, time->base), fmax(0, time->head)} : (times){0, 0};
}

static void draw_bar(bg_page page, bg_scale scale, const char *arm, int y, double start,
                     double size)
{
    if (size > 0)
        bg_text_addf(page.out,
                     "<rect class=\"%s\" x=\"%.1f%%\" width=\"%.1f%%\" y=\"%d\" height=\"9\" "
                     "rx=\"2\"><title>%s: %s</title></rect>",
                     arm, bg_scale_place(scale, start), fmax(0.3, bg_scale_place(scale, size)), y,
                     arm, bg_describe_value(page.arena, size, "ns"));
}

static void draw_stage(bg_page page, bg_scale scale, const bg_result *pipeline,
                       const bg_result *stage, times start)
{
    const char *name = bg_after(stage->name, bg_format(page.arena, "%s/", pipeline->name));
    name = name ? name : stage->name;
    times size = times_of(stage);
    bg_page_element(page, bg_equal(name, pipeline->cause) ? "b" : "span", NULL, name);
    bg_text_add(page.out, "<svg class=\"stage\">");
    draw_bar(page, scale, "base", 3, start.base, size.base);
    draw_bar(page, scale, "head", 15, start.head, size.head);
    bg_text_add(page.out, "</svg>");
    bg_page_element(page, "span", "figure",
                    size.head > 0 ? bg_describe_value(page.arena, size.head, "ns") : NULL);
}

void bg_draw_stages(bg_page page, const bg_group *group)
{
    times total = {0, 0}, start = {0, 0};
    for (size_t i = 1; i < group->count; i++) {
        total.base += times_of(&group->items[i]).base;
        total.head += times_of(&group->items[i]).head;
    }
    bg_scale scale = {0, fmax(total.base, total.head)};
    if (!(scale.high > 0))
        return;

    open_figure(page, "Time by stage: base in outline, head filled");
    for (size_t i = 1; i < group->count; i++) {
        draw_stage(page, scale, group->items, &group->items[i], start);
        start.base += times_of(&group->items[i]).base;
        start.head += times_of(&group->items[i]).head;
    }
    bg_text_add(page.out, "</div></figure>\n");
}
