#include "output/view/doctor.h"

#include <math.h>

#include "output/render/wording.h"

static const char *percent(bg_arena *arena, double fraction)
{
    if (isnan(fraction))
        return NULL;
    return fraction > 10 ? "nothing" : bg_format(arena, "%.1f%%", 100 * fraction);
}

static bool is_too_noisy(const bg_diagnosis *diagnosis)
{
    return diagnosis->detectable > diagnosis->threshold;
}

static void add_diagnosis(bg_grid *grid, const bg_diagnosis *diagnosis, bool with_suite)
{
    bg_arena *arena = grid->terminal->arena;
    bg_cell cells[6] = {{.text = with_suite
                                     ? bg_format(arena, "%s: %s", diagnosis->suite, diagnosis->name)
                                     : diagnosis->name}};
    if (!diagnosis->error) {
        cells[1].text = bg_describe_value(arena, diagnosis->value, diagnosis->unit);
        cells[2].text = percent(arena, diagnosis->noise);
        cells[3] = (bg_cell){percent(arena, diagnosis->detectable),
                             is_too_noisy(diagnosis) ? BG_YELLOW : BG_GREEN};
        cells[4].text = bg_describe_value(arena, diagnosis->max_time, "ns");
        cells[5].text = percent(arena, diagnosis->threshold);
    }
    bg_grid_row(grid, cells);
    if (diagnosis->error) {
        bg_grid_remark(grid, (bg_cell){bg_format(arena, "error: %s", diagnosis->error), BG_RED});
        bg_grid_output(grid, diagnosis->output);
    }
    BG_EACH(const char *, advice, diagnosis->advice)
        bg_grid_remark(grid, (bg_cell){.text = *advice});
}

void bg_write_checkup(bg_text *out, const bg_doctor_report *checkup, bg_style style)
{
    static const bg_column columns[] = {
        {"benchmark", BG_ALIGN_NAME}, {"takes", BG_ALIGN_RIGHT},  {"noise", BG_ALIGN_RIGHT},
        {"detects", BG_ALIGN_RIGHT},  {"within", BG_ALIGN_RIGHT}, {"threshold", BG_ALIGN_RIGHT},
    };
    bg_arena *scratch = bg_arena_child(out->arena);
    bg_terminal terminal = {out, scratch, style};
    bg_grid grid = {.terminal = &terminal, .columns = columns, .column_count = BG_COUNT(columns)};
    size_t count = checkup->diagnoses.count, ready = 0;
    const bg_diagnosis *first = checkup->diagnoses.items;
    BG_EACH(const bg_diagnosis, diagnosis, checkup->diagnoses) {
        add_diagnosis(&grid, diagnosis, !bg_equal(first->suite, first[count - 1].suite));
        ready += !diagnosis->error && !is_too_noisy(diagnosis);
    }

    bg_cell none = {0};
    bg_terminal_paragraph(&terminal, 0, (bg_cell){"machine  ", BG_DIM},
                          (bg_cell){.text = checkup->machine});
    bg_text_add(out, "\n");
    bg_grid_write(&grid);
    bg_terminal_paragraph(
        &terminal, 0, none,
        (bg_cell){"noise: how much two runs of the same code differ. detects: the smallest "
                  "change that a check would tell from none, nine times in ten.",
                  BG_DIM});
    BG_EACH(const char *, advice, checkup->advice)
        bg_terminal_paragraph(&terminal, 0, (bg_cell){"advice: ", BG_YELLOW},
                              (bg_cell){.text = *advice});
    bg_text_add(out, "\n");
    bg_terminal_paragraph(
        &terminal, 0, none,
        (bg_cell){bg_format(scratch,
                            "%zu of %zu can be gated at their threshold on this "
                            "machine%s",
                            ready, count, ready == count ? "." : "; see the advice above."),
                  BG_BOLD});
    bg_arena_free(scratch);
}

void bg_write_checkup_json(bg_text *out, const bg_doctor_report *checkup, const char *error)
{
    bg_json json = {.out = out};
    bg_json_object(&json, NULL, BG_JSON_LINES);
    bg_json_word(&json, "format", "benchgate-doctor");
    bg_json_number(&json, "version", 1);
    bg_json_optional_string(&json, "error", error);
    bg_json_word(&json, "machine", checkup->machine);
    bg_json_optional_strings(&json, "advice", checkup->advice);
    bg_json_array(&json, "results", BG_JSON_LINES);
    BG_EACH(const bg_diagnosis, diagnosis, checkup->diagnoses) {
        bg_json_object(&json, NULL, BG_JSON_INLINE);
        bg_json_string(&json, "suite", diagnosis->suite);
        bg_json_string(&json, "name", diagnosis->name);
        bg_json_optional_string(&json, "error", diagnosis->error);
        if (!diagnosis->error) {
            bg_json_number(&json, "noise", diagnosis->noise);
            bg_json_number(&json, "detectable", diagnosis->detectable);
            bg_json_number(&json, "threshold", diagnosis->threshold);
        }
        bg_json_optional_strings(&json, "advice", diagnosis->advice);
        bg_json_end(&json);
    }
    bg_json_end(&json);
    bg_json_end(&json);
}
