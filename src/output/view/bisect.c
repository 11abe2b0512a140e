#include "output/view/bisect.h"

#include <math.h>

#include "output/render/wording.h"

static const char *describe_cost(bg_arena *arena, bg_ratio cost)
{
    return isinf(cost.ratio) ? "from zero" : bg_describe_ratio(arena, cost.ratio, false);
}

static void write_probes(const bg_terminal *terminal, const bg_bisection *bisection)
{
    static const bg_column columns[] = {
        {"commit", BG_ALIGN_NAME},   {"against", BG_ALIGN_LEFT}, {"change", BG_ALIGN_RIGHT},
        {"interval", BG_ALIGN_LEFT}, {"subject", BG_ALIGN_LEFT},
    };
    bg_arena *arena = terminal->arena;
    bg_grid grid = {.terminal = terminal, .columns = columns, .column_count = BG_COUNT(columns)};
    BG_EACH(const bg_probe, probe, bisection->probes) {
        bool against_good = bg_equal(probe->against, bisection->good);
        bg_grid_row(&grid,
                    (bg_cell[]){
                        {.text = bg_short_commit(arena, probe->commit.id)},
                        {against_good ? "good" : bg_short_commit(arena, probe->against), BG_DIM},
                        {probe->trouble ? "skipped" : describe_cost(arena, probe->cost), BG_BOLD},
                        {bg_describe_interval(arena, probe->cost), BG_DIM},
                        {.text = bg_clip(arena, probe->commit.subject, 48)},
                    });
        if (probe->trouble)
            bg_grid_remark(&grid, (bg_cell){probe->trouble, BG_DIM});
    }
    bg_grid_write(&grid);
}

static const char *describe_outcome(bg_arena *arena, const char *name,
                                    const bg_bisect_answer *answer)
{
    const char *outcome = answer->outcome, *total = describe_cost(arena, answer->total);
    const char *step = describe_cost(arena, answer->step);
    const char *subject = bg_format(arena, "the %s of %s", answer->metric, name);
    if (bg_equal(outcome, "none"))
        return bg_format(arena,
                         "No slowdown or growth: from good to bad, %s changes by %s. Try an "
                         "older --good, or another --metric.",
                         subject, total);
    if (bg_equal(outcome, "gradual"))
        return bg_format(arena,
                         "The change is gradual: %s is %s in all, but no single commit "
                         "accounts for it. `benchgate history` shows its course.",
                         subject, total);
    if (bg_equal(outcome, "uncertain") && !answer->suspects.count)
        return bg_format(arena,
                         "Too noisy to tell whether %s got worse at all (%s). Raise "
                         "--max-time.",
                         subject, total);
    if (bg_equal(outcome, "uncertain"))
        return bg_format(arena,
                         "Uncertain: %s is %s in all, but noise left the step unconfirmed. "
                         "Raise --max-time. It may be at:",
                         subject, total);
    if (bg_equal(outcome, "ambiguous"))
        return bg_format(arena,
                         "One of these commits changed %s by %s; only the last could be "
                         "measured:",
                         subject, step);
    double at_most = answer->total.ratio > 1 ? answer->step.high : answer->step.low;
    bool partial = log(at_most) / log(answer->total.ratio) < 0.75;
    return bg_format(arena,
                     "This commit changed %s by %s, confirmed against its parent%s:", subject, step,
                     partial ? bg_format(arena, " (others make up the rest of %s)", total) : "");
}

static void write_commit(const bg_terminal *terminal, const bg_commit *commit)
{
    const char *line = bg_format(terminal->arena, "%s %s", commit->id, commit->subject);
    bg_terminal_line(terminal, 2, (bg_cell){.text = line});
}

static void write_answer(const bg_terminal *terminal, const char *name,
                         const bg_bisect_answer *answer)
{
    bg_arena *arena = terminal->arena;
    if (answer->outcome)
        bg_terminal_paragraph(terminal, 0, (bg_cell){0},
                              (bg_cell){describe_outcome(arena, name, answer), BG_BOLD});
    BG_EACH(const bg_commit, commit, answer->suspects)
        write_commit(terminal, commit);
    if (answer->why_no_further)
        bg_terminal_paragraph(terminal, 0, (bg_cell){.text = "That is a merge, and "},
                              (bg_cell){.text = bg_format(arena, "%s.", answer->why_no_further)});
    if (answer->merges.count)
        bg_terminal_line(terminal, 0, (bg_cell){.text = "The change was merged by:"});
    for (size_t i = answer->merges.count; i-- > 0;)
        write_commit(terminal, &answer->merges.items[i]);
}

void bg_write_bisection(bg_text *out, const bg_bisection *bisection, bg_style style)
{
    bg_arena *scratch = bg_arena_child(out->arena);
    bg_terminal terminal = {out, scratch, style};
    bool is_speedup = bisection->speedup.outcome != NULL;
    write_probes(&terminal, bisection);
    if (is_speedup)
        bg_terminal_line(&terminal, 0, (bg_cell){.text = "No slowdown or growth, but a gain."});
    write_answer(&terminal, bisection->name,
                 is_speedup ? &bisection->speedup : &bisection->slowdown);
    bg_arena_free(scratch);
}

static void write_cost(bg_json *json, const char *key, bg_ratio cost)
{
    bg_json_object(json, key, BG_JSON_INLINE);
    bg_json_number(json, "ratio", cost.ratio);
    if (isfinite(cost.low) && isfinite(cost.high))
        bg_json_optional_numbers(json, "interval",
                                 (bg_numbers){(double[]){cost.low, cost.high}, 2, 0});
    else
        bg_json_raw(json, "interval", "null");
    bg_json_end(json);
}

static void write_commits(bg_json *json, const bg_bisect_answer *answer)
{
    bool found = answer->suspects.count && bg_equal(answer->outcome, "found");
    bg_json_word(json, "culprit", found ? answer->suspects.items->id : NULL);
    bg_json_array(json, "suspects", BG_JSON_INLINE);
    BG_EACH(const bg_commit, commit, answer->suspects)
        bg_json_word(json, NULL, commit->id);
    bg_json_end(json);
    bg_json_array(json, "merges", BG_JSON_INLINE);
    BG_EACH(const bg_commit, commit, answer->merges)
        bg_json_word(json, NULL, commit->id);
    bg_json_end(json);
}

void bg_write_bisection_json(bg_text *out, const bg_bisection *bisection, const char *error)
{
    const bg_bisect_answer *slowdown = &bisection->slowdown, *speedup = &bisection->speedup;
    bg_json json = {.out = out};
    bg_json_object(&json, NULL, BG_JSON_LINES);
    bg_json_word(&json, "format", "benchgate-bisect");
    bg_json_number(&json, "version", 1);
    bg_json_word(&json, "outcome", error ? "error" : slowdown->outcome);
    bg_json_optional_string(&json, "error", error);
    bg_json_string(&json, "name", bisection->name);
    bg_json_word(&json, "metric", slowdown->metric);
    bg_json_word(&json, "good", bisection->good);
    bg_json_word(&json, "bad", bisection->bad);
    write_commits(&json, error ? &(bg_bisect_answer){0} : slowdown);
    if (!error) {
        write_cost(&json, "total", slowdown->total);
        write_cost(&json, "step", slowdown->step);
    }
    if (!error && speedup->outcome) {
        bg_json_object(&json, "speedup", BG_JSON_LINES);
        bg_json_word(&json, "outcome", speedup->outcome);
        bg_json_word(&json, "metric", speedup->metric);
        write_commits(&json, speedup);
        write_cost(&json, "total", speedup->total);
        write_cost(&json, "step", speedup->step);
        bg_json_end(&json);
    }
    bg_json_end(&json);
}
