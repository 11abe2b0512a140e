/* The page for `history`: a chart for each series, with its shifts marked. */
#include "output/view/history.h"

#include <math.h>

#include "core/util/units.h"
#include "output/render/page.h"
#include "output/render/wording.h"

/* Neighbouring points share a column if a chart or the page would exceed these limits. */
enum {
    MOST_COLUMNS = 400,
    FEWEST_COLUMNS = 20,
    PAGE_COLUMNS = 50000,
    MOST_DOTS = 60,
    MOST_LISTED = 10, /* the number of shifts in the index */
    LONGEST_SUBJECT = 120,
};

typedef struct {
    bg_page page;
    const bg_history *history;
    const bg_series *series;
    bg_scale across, up;
    size_t columns;
} chart;

static const bg_history_commit *commit_at(const bg_history *history, const bg_series *series,
                                          size_t point)
{
    return &history->commits.items[series->points.items[point].commit];
}

static const char *date_of(bg_arena *arena, const bg_history_commit *commit)
{
    return bg_copy(arena, bg_show_day(commit->time).text);
}

static const char *subject_of(bg_arena *arena, const bg_history_commit *commit)
{
    return bg_clip(arena, commit->subject ? commit->subject : "", LONGEST_SUBJECT);
}

static double x_of(const chart *c, double point)
{
    return bg_scale_place(c->across, point);
}

static double y_of(const chart *c, double value)
{
    return 100 - bg_scale_place(c->up, value);
}

static double value_at(const chart *c, size_t point)
{
    return c->series->points.items[point].value;
}

/* The points from `first` up to `end`, and where their extremes lie. */
typedef struct {
    size_t first, end, lowest, highest;
} column;

static column column_at(const chart *c, size_t index)
{
    size_t count = c->series->points.count, first = index * count / c->columns;
    column span = {first, (index + 1) * count / c->columns, first, first};
    for (size_t i = first; i < span.end; i++) {
        span.lowest = value_at(c, i) < value_at(c, span.lowest) ? i : span.lowest;
        span.highest = value_at(c, i) > value_at(c, span.highest) ? i : span.highest;
    }
    return span;
}

static void add_vertex(const chart *c, size_t point)
{
    bg_text_addf(c->page.out, "%.2f,%.1f ", x_of(c, (double)point), y_of(c, value_at(c, point)));
}

/* Keeps each column's extremes, so that no spike is lost. */
static void draw_line(const chart *c)
{
    bg_text_add(c->page.out, "<svg viewBox=\"0 0 100 100\" preserveAspectRatio=\"none\">"
                             "<path class=\"rule\" d=\"M0 0h100M0 50h100M0 100h100\"/>"
                             "<polyline points=\"");
    for (size_t i = 0; i < c->columns; i++) {
        column span = column_at(c, i);
        bool falls = span.highest < span.lowest;
        add_vertex(c, falls ? span.highest : span.lowest);
        if (span.lowest != span.highest)
            add_vertex(c, falls ? span.lowest : span.highest);
    }
    bg_text_add(c->page.out, "\"/>");
    if (c->series->shifts.count) {
        bg_text_addf(c->page.out, "<path class=\"level\" d=\"M0 %.1f",
                     y_of(c, c->series->shifts.items->before));
        BG_EACH(const bg_shift, shift, c->series->shifts)
            bg_text_addf(c->page.out, "H%.2fV%.1f", x_of(c, (double)shift->point),
                         y_of(c, shift->after));
        bg_text_add(c->page.out, "H100\"/>");
    }
    bg_text_add(c->page.out, "</svg>");
    for (size_t i = 0; c->series->points.count <= MOST_DOTS && i < c->series->points.count; i++)
        bg_text_addf(c->page.out, "<circle cx=\"%.2f%%\" cy=\"%.1f%%\" r=\"2.5\"/>",
                     x_of(c, (double)i), y_of(c, value_at(c, i)));
}

static const char *tip_for(const chart *c, size_t point)
{
    bg_arena *arena = c->page.arena;
    const bg_history_commit *commit = commit_at(c->history, c->series, point);
    const char *value = bg_describe_value(arena, value_at(c, point), c->series->unit);
    return bg_format(arena, "%s on %s\n%s %s", value ? value : "unknown", date_of(arena, commit),
                     bg_short_commit(arena, commit->id), subject_of(arena, commit));
}

static void draw_tips(const chart *c)
{
    bg_text_add(c->page.out, "<g class=\"tips\">");
    for (size_t i = 0; i < c->columns; i++) {
        column span = column_at(c, i);
        size_t count = span.end - span.first;
        const char *tip = tip_for(c, c->series->higher_is_better ? span.lowest : span.highest);
        if (count > 1)
            tip = bg_format(c->page.arena, "%s\n(the worst of %zu commits)", tip, count);
        double left = x_of(c, (double)span.first - 0.5), right = x_of(c, (double)span.end - 0.5);
        bg_text_addf(c->page.out, "<rect x=\"%.2f%%\" width=\"%.2f%%\" height=\"100%%\">", left,
                     right - left);
        bg_page_element(c->page, "title", NULL, tip);
        bg_text_add(c->page.out, "</rect>");
    }
    bg_text_add(c->page.out, "</g>");
}

static const char *css_class_of(const bg_shift *shift, const bg_series *series)
{
    if ((shift->after > shift->before) == series->higher_is_better)
        return "good";
    return shift->accepted ? "warn" : "bad";
}

/* A triangle points the way that the line went. */
static void draw_shift(const chart *c, const bg_shift *shift)
{
    bg_text_addf(c->page.out, "<svg class=\"shift %s\" x=\"%.2f%%\">",
                 css_class_of(shift, c->series), x_of(c, (double)shift->point));
    bg_page_element(c->page, "title", NULL, tip_for(c, shift->point));
    bg_text_addf(c->page.out, "<line y2=\"100%%\"/><path d=\"%s\"/></svg>",
                 shift->after > shift->before ? "M0-13l6 10h-12z" : "M0-3l6-10h-12z");
}

static void write_pair(bg_page page, const char *style, const char *first, const char *second)
{
    bg_text_addf(page.out, "<div class=\"%s\">", style);
    bg_page_element(page, "span", NULL, first);
    bg_page_element(page, "span", NULL, second);
    bg_text_add(page.out, "</div>");
}

static void draw_chart(bg_page page, const bg_history *history, const bg_series *series)
{
    size_t count = series->points.count, share = PAGE_COLUMNS / history->series.count;
    share = share < FEWEST_COLUMNS ? FEWEST_COLUMNS : share > MOST_COLUMNS ? MOST_COLUMNS : share;
    chart c = {page,           history,
               series,         {-0.5, (double)count - 0.5},
               BG_EMPTY_SCALE, count < share ? count : share};
    BG_EACH(const bg_point, point, series->points)
        bg_scale_include(&c.up, point->value);
    /* The scale spans at least 10% either way, so that mere noise does not fill the chart. */
    double middle = c.up.low / 2 + c.up.high / 2;
    bg_scale_include(&c.up, middle * 0.9);
    bg_scale_include(&c.up, middle * 1.1);

    bg_text_add(page.out, "<div class=\"chart\">");
    write_pair(page, "range", bg_describe_value(page.arena, c.up.high, series->unit),
               bg_describe_value(page.arena, c.up.low, series->unit));
    bg_text_add(page.out, "<svg class=\"series\">");
    draw_line(&c);
    draw_tips(&c);
    BG_EACH(const bg_shift, shift, series->shifts)
        draw_shift(&c, shift);
    bg_text_add(page.out, "</svg>");
    write_pair(page, "ends", date_of(page.arena, commit_at(history, series, 0)),
               count > 1 ? date_of(page.arena, commit_at(history, series, count - 1)) : NULL);
    bg_text_add(page.out, "</div>\n");
}

/* With `linked`, the list item links to the chart of its series. */
static void write_shift(bg_page page, const bg_history *history, const bg_series *series,
                        const bg_shift *shift, bool linked)
{
    const char *ratio = bg_describe_ratio(page.arena, shift->ratio, series->higher_is_better);
    bg_text_addf(page.out, "<li class=\"%s\"><b>%s %s</b><span>", css_class_of(shift, series),
                 shift->after > shift->before ? "\u25B2" : "\u25BC", ratio ? ratio : "");
    if (linked) {
        bg_text_addf(page.out, "<a href=\"#s%td\">", series - history->series.items);
        bg_page_element(page, "span", NULL, series->name);
        bg_page_element(page, "small", NULL, series->metric);
        bg_text_add(page.out, "</a> ");
    }
    const bg_history_commit *commit = commit_at(history, series, shift->point);
    bg_page_element(page, "code", NULL, bg_short_commit(page.arena, commit->id));
    bg_page_element(page, "span", NULL, subject_of(page.arena, commit));
    if (shift->accepted)
        bg_page_element(page, "em", NULL, bg_format(page.arena, "accepted: %s", shift->accepted));
    bg_text_add(page.out, "</span></li>");
}

static void write_series(bg_page page, const bg_history *history, const bg_series *series)
{
    const char *overall = bg_describe_ratio(page.arena, series->ratio, series->higher_is_better);
    const char *latest = bg_describe_value(
        page.arena, series->points.items[series->points.count - 1].value, series->unit);

    bg_text_addf(page.out, "<article id=\"s%td\"><div class=\"title\">",
                 series - history->series.items);
    bg_page_element(page, "h3", NULL, series->name);
    bg_page_element(page, "b", NULL, latest);
    bg_page_element(page, "small", NULL,
                    bg_format(page.arena, "%s%s", series->metric,
                              series->higher_is_better ? ", higher is better" : ""));
    bg_page_element(page, "small", NULL,
                    overall ? bg_format(page.arena, "%s overall", overall) : NULL);
    if (series->strays)
        bg_page_element(page, "small", NULL,
                        "the latest is a shift or an outlier, too new to tell");
    bg_text_add(page.out, "</div>");
    draw_chart(page, history, series);
    if (series->shifts.count) {
        bg_text_add(page.out, "<ul class=\"shifts\">");
        BG_EACH(const bg_shift, shift, series->shifts)
            write_shift(page, history, series, shift, false);
        bg_text_add(page.out, "</ul>");
    }
    bg_text_add(page.out, "</article>\n");
}

typedef struct {
    const bg_series *series;
    const bg_shift *shift;
} entry;

static double size_of(entry of)
{
    return of.shift->ratio > 0 ? fabs(log(of.shift->ratio)) : INFINITY;
}

/* Fills `largest`, largest first, and returns how many shifts there are in all. */
static size_t find_largest(entry largest[MOST_LISTED + 1], const bg_history *history)
{
    size_t count = 0;
    BG_EACH(const bg_series, series, history->series) {
        BG_EACH(const bg_shift, shift, series->shifts) {
            entry next = {series, shift};
            size_t at = count < MOST_LISTED ? count : MOST_LISTED;
            for (; at && size_of(largest[at - 1]) < size_of(next); at--)
                largest[at] = largest[at - 1];
            largest[at] = next;
            count++;
        }
    }
    return count;
}

static void write_overview(bg_page page, const bg_history *history)
{
    entry largest[MOST_LISTED + 1];
    size_t shifts = find_largest(largest, history), commits = history->commits.count;
    bg_text_addf(page.out,
                 "<header><p class=\"brand\">benchgate</p><h1>History</h1><p class=\"tally\">"
                 "%zu series over %zu recorded commit%s, with %zu shift%s in level</p></header>\n",
                 history->series.count, commits, bg_plural(commits), shifts, bg_plural(shifts));
    bg_page_list(page, "warnings", history->warnings);
    if (!shifts || history->series.count < 2)
        return;
    bg_text_add(page.out, "<h2>Largest shifts</h2><ul class=\"shifts index\">");
    for (size_t i = 0; i < shifts && i < MOST_LISTED; i++)
        write_shift(page, history, largest[i].series, largest[i].shift, true);
    bg_text_add(page.out, "</ul>\n");
}

static bool same_group(const bg_series *a, const bg_series *b)
{
    return bg_equal(a->suite, b->suite) && bg_equal(a->machine, b->machine);
}

void bg_write_history_html(bg_text *out, const bg_history *history)
{
    bg_page page = {out, bg_arena_child(out->arena)};
    const bg_series *series = history->series.items;
    bg_page_open(page, "benchgate: history");
    write_overview(page, history);
    for (size_t first = 0, at = 0; first < history->series.count; first = at) {
        bg_text_add(out, "<h2>");
        bg_page_element(page, "span", NULL, series[first].suite);
        bg_page_element(page, "small", NULL, series[first].machine);
        bg_text_add(out, "</h2><section class=\"cards\">\n");
        for (; at < history->series.count && same_group(&series[at], &series[first]); at++) {
            bg_page own = {out, bg_arena_child(page.arena)};
            write_series(own, history, &series[at]);
            bg_arena_free(own.arena);
        }
        bg_text_add(out, "</section>\n");
    }
    bg_page_close(page);
    bg_arena_free(page.arena);
}
