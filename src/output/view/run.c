#include "output/view/run.h"

#include <assert.h>

#include "output/render/notes.h"
#include "output/render/wording.h"

/* Rates stand beside the time, and every other metric with a heading is a resource. */
typedef enum { RATES, RESOURCES } column_set;

static bool is_column(const bg_metric_kind *kind, column_set set)
{
    return kind->heading && set == (kind->higher_is_better ? RATES : RESOURCES);
}

static bg_cell name_cell(bg_arena *arena, const bg_run *run, const bg_measurement *measurement)
{
    if (!measurement->stage_of || !bg_run_find(run, measurement->stage_of))
        return (bg_cell){.text = measurement->name};
    const bg_measurement *next = measurement + 1;
    bool last = next == run->measurements.items + run->measurements.count ||
                !bg_equal(next->stage_of, measurement->stage_of);
    return (bg_cell){.text =
                         bg_format(arena, "%s %s", last ? "\u2514" : "\u251c", measurement->name)};
}

/* Appends the set to the first `count` columns, and returns how many there are then. */
static size_t add_columns(bg_column columns[BG_GRID_COLUMNS], size_t count, column_set set)
{
    for (const bg_metric_kind *kind = bg_standard_metrics; kind->name; kind++) {
        if (!is_column(kind, set))
            continue;
        assert(count < BG_GRID_COLUMNS);
        columns[count++] = (bg_column){kind->heading, BG_ALIGN_RIGHT};
    }
    return count;
}

/* Returns whether the measurement has any metric of the set. A rate's heading is its unit. */
static bool fill_metrics(bg_cell *cell, bg_arena *arena, const bg_measurement *measurement,
                         column_set set)
{
    bool any = false;
    for (const bg_metric_kind *kind = bg_standard_metrics; kind->name; kind++) {
        if (!is_column(kind, set))
            continue;
        const bg_metric *metric = bg_metric_find(measurement, kind->name);
        if (metric)
            cell->text = bg_describe_value(arena, metric->value, set == RATES ? "" : metric->unit);
        any = any || metric;
        cell++;
    }
    return any;
}

enum { NAME, TIME, P50, P90, P99, RUNS, FIRST_RATE };

static void add_speed(bg_grid *grid, const bg_run *run, const bg_measurement *measurement,
                      const bg_notes *notes)
{
    bg_arena *arena = grid->terminal->arena;
    bg_cell cells[BG_GRID_COLUMNS] = {[NAME] = name_cell(arena, run, measurement)};
    const bg_metric *time = bg_metric_find(measurement, BG_TIME);
    bool any = fill_metrics(cells + FIRST_RATE, arena, measurement, RATES) || time;
    if (time) {
        cells[TIME] = (bg_cell){bg_describe_value(arena, time->value, time->unit), BG_BOLD};
        cells[P50].text = bg_describe_value(arena, time->percentiles.p50, time->unit);
        cells[P90].text = bg_describe_value(arena, time->percentiles.p90, time->unit);
        cells[P99].text = bg_describe_value(arena, time->percentiles.p99, time->unit);
        if (time->samples.count)
            cells[RUNS] = (bg_cell){bg_format(arena, "%zu", time->samples.count), BG_DIM};
    }
    if (!any && !measurement->error && !measurement->notes.count)
        return;

    bg_grid_row(grid, cells);
    if (measurement->error) {
        bg_grid_remark(grid, (bg_cell){bg_format(arena, "error: %s", measurement->error), BG_RED});
        bg_grid_output(grid, measurement->output);
    }
    BG_EACH(const char *, note, measurement->notes)
        if (!bg_notes_shared(notes, *note))
            bg_grid_remark(grid, (bg_cell){*note, BG_DIM});
}

static void write_speed(const bg_terminal *terminal, const bg_run *run, const bg_notes *notes)
{
    bg_column columns[BG_GRID_COLUMNS] = {
        [NAME] = {"benchmark", BG_ALIGN_NAME}, [TIME] = {"time", BG_ALIGN_RIGHT},
        [P50] = {"P50", BG_ALIGN_RIGHT},       [P90] = {"P90", BG_ALIGN_RIGHT},
        [P99] = {"P99", BG_ALIGN_RIGHT},       [RUNS] = {"runs", BG_ALIGN_RIGHT},
    };
    bg_grid grid = {terminal, columns, .column_count = add_columns(columns, FIRST_RATE, RATES)};
    BG_EACH(const bg_measurement, measurement, run->measurements)
        add_speed(&grid, run, measurement, notes);
    bg_grid_write(&grid);
}

static void write_resources(const bg_terminal *terminal, const bg_run *run)
{
    bg_column columns[BG_GRID_COLUMNS] = {{"benchmark", BG_ALIGN_NAME}};
    bg_grid grid = {terminal, columns, .column_count = add_columns(columns, 1, RESOURCES)};
    BG_EACH(const bg_measurement, measurement, run->measurements) {
        bg_cell cells[BG_COUNT(columns)] = {name_cell(terminal->arena, run, measurement)};
        if (fill_metrics(cells + 1, terminal->arena, measurement, RESOURCES))
            bg_grid_row(&grid, cells);
    }
    bg_grid_write(&grid);
}

static void write_other_metrics(const bg_terminal *terminal, const bg_run *run)
{
    static const bg_column columns[] = {
        {"benchmark", BG_ALIGN_NAME}, {"metric", BG_ALIGN_LEFT}, {"value", BG_ALIGN_RIGHT}};
    bg_grid grid = {.terminal = terminal, .columns = columns, .column_count = BG_COUNT(columns)};
    BG_EACH(const bg_measurement, measurement, run->measurements) {
        const char *name = measurement->name;
        BG_EACH(const bg_metric, metric, measurement->metrics) {
            bool minor = bg_standard_metric(metric->name) && metric != measurement->metrics.items;
            bg_metric_kind kind = bg_metric_kind_of(metric->name);
            if (kind.is_main || kind.heading || (minor && !terminal->style.verbose))
                continue;
            const char *value = bg_describe_value(terminal->arena, metric->value, metric->unit);
            bg_grid_row(&grid,
                        (bg_cell[]){{.text = name}, {.text = metric->name}, {.text = value}});
            name = NULL;
        }
    }
    bg_grid_write(&grid);
}

void bg_write_run_table(bg_text *out, const char *title, const bg_run *run, bg_style style)
{
    bg_arena *scratch = bg_arena_child(out->arena);
    bg_terminal terminal = {out, scratch, style};
    bg_notes notes = {.arena = scratch};
    BG_EACH(const bg_measurement, measurement, run->measurements)
        BG_EACH(const char *, note, measurement->notes)
            bg_notes_add(&notes, *note, measurement->name);
    bg_strings shared = {0};
    bg_notes_list_shared(&shared, &notes, run->measurements.count);

    if (title)
        bg_terminal_line(&terminal, 0, (bg_cell){title, BG_BOLD});
    write_speed(&terminal, run, &notes);
    write_resources(&terminal, run);
    write_other_metrics(&terminal, run);
    BG_EACH(const char *, note, shared)
        bg_terminal_paragraph(&terminal, 0, (bg_cell){"note: ", BG_DIM}, (bg_cell){.text = *note});
    if (bg_ends_with(bg_text_string(out), "\n\n")) /* No blank line follows the last grid. */
        out->data[--out->size] = '\0';
    bg_arena_free(scratch);
}
