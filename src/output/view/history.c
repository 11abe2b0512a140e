#include "output/view/history.h"

#include <math.h>

#include "core/stats/stats.h"
#include "core/util/unicode.h"
#include "core/util/units.h"
#include "output/render/wording.h"

enum { SPARK_WIDTH = 24, SPARK_HEIGHTS = 8, LOWEST_BLOCK = 0x2581, SUBJECT_LIMIT = 72 };
/* A sparkline spans at least this share of its values, so that small noise looks small. */
#define LEAST_SPAN 0.2

/* In a long series, each mark shows the median of several neighbouring points. */
static const char *sparkline(bg_arena *arena, const bg_series *series)
{
    size_t count = series->points.count, width = count < SPARK_WIDTH ? count : SPARK_WIDTH;
    double marks[SPARK_WIDTH], low = INFINITY, high = -INFINITY;
    bg_arena *scratch = bg_arena_child(arena);
    for (size_t i = 0; i < width; i++) {
        bg_numbers stretch = {0};
        for (size_t at = i * count / width; at < (i + 1) * count / width; at++)
            BG_PUSH(scratch, &stretch, series->points.items[at].value);
        marks[i] = bg_median(scratch, stretch);
        low = fmin(low, marks[i]);
        high = fmax(high, marks[i]);
    }
    bg_arena_free(scratch);

    double span = fmax(high - low, LEAST_SPAN * fabs(low));
    bg_text line = {.arena = arena};
    for (size_t i = 0; i < width; i++) {
        double height = (marks[i] - low) / span * (SPARK_HEIGHTS - 1);
        bg_text_add_character(&line, LOWEST_BLOCK + (height > 0 ? (uint32_t)lround(height) : 0));
    }
    return bg_text_string(&line);
}

static const char *describe_commit(bg_arena *arena, const bg_history *history, bg_point point)
{
    const bg_history_commit *commit = &history->commits.items[point.commit];
    return bg_format(arena, "%s (%s) %s", bg_short_commit(arena, commit->id),
                     bg_show_day(commit->time).text,
                     bg_clip(arena, commit->subject, SUBJECT_LIMIT));
}

static void add_shift(bg_grid *grid, const bg_history *history, const bg_series *series,
                      const bg_shift *shift)
{
    bg_arena *arena = grid->terminal->arena;
    bool worse = (shift->after < shift->before) == series->higher_is_better;
    const char *change = bg_describe_ratio(arena, shift->ratio, series->higher_is_better);
    const char *line = bg_format(
        arena, "%s \u2192 %s%s%s at %s", bg_describe_value(arena, shift->before, series->unit),
        bg_describe_value(arena, shift->after, series->unit), change ? ", " : "",
        change ? change : "", describe_commit(arena, history, series->points.items[shift->point]));
    bg_colour colour = shift->accepted ? BG_YELLOW : worse ? BG_RED : BG_GREEN;
    bg_grid_remark(grid, (bg_cell){line, colour});
    if (shift->accepted)
        bg_grid_remark(grid,
                       (bg_cell){.text = bg_format(arena, "  accepted: %s", shift->accepted)});
}

static void add_series(bg_grid *grid, const bg_history *history, const bg_series *series)
{
    bg_arena *arena = grid->terminal->arena;
    bg_point first = series->points.items[0],
             latest = series->points.items[series->points.count - 1];
    bool several = series->points.count > 1;
    bg_cell cells[] = {
        {.text = series->name},
        {.text = series->metric},
        {.text = sparkline(arena, series)},
        {.text = several ? bg_describe_value(arena, first.value, series->unit) : NULL},
        {.text = bg_describe_value(arena, latest.value, series->unit)},
        {several ? bg_describe_ratio(arena, series->ratio, series->higher_is_better) : NULL,
         series->shifts.count ? BG_BOLD : BG_PLAIN},
        {bg_format(arena, "%zu", series->points.count), BG_DIM},
    };
    bg_grid_row(grid, cells);
    BG_EACH(const bg_shift, shift, series->shifts)
        add_shift(grid, history, series, shift);
    if (series->strays)
        bg_grid_remark(grid,
                       (bg_cell){bg_format(arena, "a shift or an outlier, too new to tell, at %s",
                                           describe_commit(arena, history, latest)),
                                 BG_YELLOW});
}

static void write_summary(const bg_terminal *terminal, const bg_history *history)
{
    size_t shifts = 0, commits = history->commits.count;
    BG_EACH(const bg_series, series, history->series)
        shifts += series->shifts.count;
    const char *line =
        !history->series.count
            ? "These commits hold no readable baseline. Run `benchgate record`, and commit."
            : bg_format(terminal->arena, "%zu shift%s in %zu commit%s with baselines.%s", shifts,
                        bg_plural(shifts), commits, bg_plural(commits),
                        shifts ? " `benchgate bisect` finds the change between two recordings."
                               : "");
    bg_terminal_paragraph(terminal, 0, (bg_cell){0}, (bg_cell){.text = line});
}

void bg_write_history_table(bg_text *out, const bg_history *history, bg_style style)
{
    static const bg_column columns[] = {
        {"benchmark", BG_ALIGN_NAME}, {"metric", BG_ALIGN_LEFT},  {"trend", BG_ALIGN_LEFT},
        {"first", BG_ALIGN_RIGHT},    {"latest", BG_ALIGN_RIGHT}, {"change", BG_ALIGN_RIGHT},
        {"points", BG_ALIGN_RIGHT},
    };
    bg_terminal terminal = {out, bg_arena_child(out->arena), style};
    const bg_series *all = history->series.items;
    for (size_t i = 0; i < history->series.count;) {
        const char *suite = all[i].suite, *machine = all[i].machine;
        bg_grid grid = {
            .terminal = &terminal, .columns = columns, .column_count = BG_COUNT(columns)};
        while (i < history->series.count && bg_equal(all[i].suite, suite) &&
               bg_equal(all[i].machine, machine))
            add_series(&grid, history, &all[i++]);
        bg_terminal_line(&terminal, 0,
                         (bg_cell){bg_format(terminal.arena, "%s on %s", suite, machine), BG_BOLD});
        bg_grid_write(&grid);
    }
    write_summary(&terminal, history);
    bg_arena_free(terminal.arena);
}

static void write_series(bg_json *json, const bg_history *history, const bg_series *series)
{
    const bg_history_commit *commits = history->commits.items;
    bg_json_object(json, NULL, BG_JSON_LINES);
    bg_json_string(json, "suite", series->suite);
    bg_json_word(json, "machine", series->machine);
    bg_json_string(json, "name", series->name);
    bg_json_word(json, "metric", series->metric);
    bg_json_word(json, "unit", series->unit);
    bg_json_word(json, "better", series->higher_is_better ? "higher" : "lower");
    bg_json_number(json, "ratio", series->ratio);
    bg_json_optional_flag(json, "strays", series->strays);
    bg_json_array(json, "shifts", BG_JSON_LINES);
    BG_EACH(const bg_shift, shift, series->shifts) {
        bg_json_object(json, NULL, BG_JSON_INLINE);
        bg_json_word(json, "commit", commits[series->points.items[shift->point].commit].id);
        bg_json_number(json, "before", shift->before);
        bg_json_number(json, "after", shift->after);
        bg_json_number(json, "ratio", shift->ratio);
        bg_json_optional_string(json, "accepted", shift->accepted);
        bg_json_end(json);
    }
    bg_json_end(json);
    bg_json_array(json, "points", BG_JSON_LINES);
    BG_EACH(const bg_point, point, series->points) {
        bg_json_object(json, NULL, BG_JSON_INLINE);
        bg_json_word(json, "commit", commits[point->commit].id);
        bg_json_number(json, "value", point->value);
        bg_json_optional_number(json, "recorded",
                                point->recorded == point->value ? NAN : point->recorded);
        bg_json_optional_flag(json, "paired", point->is_paired);
        bg_json_end(json);
    }
    bg_json_end(json);
    bg_json_end(json);
}

void bg_write_history_json(bg_text *out, const bg_history *history)
{
    bg_json json = {.out = out};
    bg_json_object(&json, NULL, BG_JSON_LINES);
    bg_json_word(&json, "format", BG_HISTORY_FORMAT);
    bg_json_number(&json, "version", BG_HISTORY_VERSION);
    bg_json_optional_strings(&json, "warnings", history->warnings);
    bg_json_array(&json, "commits", BG_JSON_LINES);
    BG_EACH(const bg_history_commit, commit, history->commits) {
        bg_json_object(&json, NULL, BG_JSON_INLINE);
        bg_json_word(&json, "commit", commit->id);
        bg_json_number(&json, "time", (double)commit->time);
        bg_json_string(&json, "subject", commit->subject);
        bg_json_end(&json);
    }
    bg_json_end(&json);
    bg_json_array(&json, "series", BG_JSON_LINES);
    BG_EACH(const bg_series, series, history->series)
        write_series(&json, history, series);
    bg_json_end(&json);
    bg_json_end(&json);
}
