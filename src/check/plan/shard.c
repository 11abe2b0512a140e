/* Splits a check into shards. Only what is in git decides, so every runner gets the same split. */
#include <inttypes.h>
#include <stdlib.h>

#include "check/plan/effective_policy.h"
#include "check/plan/plan.h"
#include "core/util/units.h"
#include "harness/common/driver.h"
#include "project/baseline.h"

typedef struct {
    bg_planned_benchmark *item;
    double weight; /* the ns that a round takes, or 0 if nothing is recorded */
} weighted;
typedef BG_LIST(weighted) weighted_list;

/* A rough cost for each row, as a harness spends far longer than the one recorded operation. */
static const double HARNESS_OVERHEAD = 100 * BG_MILLISECOND;

/* Weighs each benchmark by the first baseline that has it, in the order of machines' names. */
static int weigh_suite(weighted_list *out, const bg_suite_plan *suite_plan, const bg_plan *plan,
                       const bg_project *project, bg_error *err)
{
    const bg_suite_file *suite = suite_plan->head.file;
    BG_EACH(bg_planned_benchmark, item, suite_plan->benchmarks)
        item->shard = 1; /* The first shard reports all that is not measured. */
    if (!suite)
        return 0;
    bg_strings machines;
    if (bg_baseline_machines(&machines, project, plan->base, suite_plan->base_name, err) < 0)
        return -1;
    size_t count = suite->benchmarks.count;
    double *weights = BG_NEW(project->arena, double, count);
    const bg_run **sources = BG_NEW(project->arena, const bg_run *, count);

    BG_EACH(const char *, machine, machines) {
        const bg_run *baseline;
        bg_error ignored; /* The machine that owns the baseline will report the error. */
        if (bg_baseline_load(&baseline, project, plan->base, suite_plan->base_name, *machine,
                             &ignored) < 0 ||
            !baseline)
            continue;
        BG_EACH(const bg_measurement, each, baseline->measurements) {
            const bg_benchmark *owner = bg_owner_of(project->arena, suite, each->name);
            const bg_metric *time = bg_metric_find(each, BG_TIME);
            size_t at = owner ? (size_t)(owner - suite->benchmarks.items) : 0;
            if (!owner || each->stage_of || (sources[at] && sources[at] != baseline))
                continue;
            sources[at] = baseline;
            weights[at] += (time ? time->value : 0) + (owner->harness ? HARNESS_OVERHEAD : 0);
        }
    }
    bg_mode mode = plan->mode ? plan->mode : bg_mode_for(suite_plan->base_match, suite);
    BG_EACH(bg_planned_benchmark, item, suite_plan->benchmarks) {
        if (item->task != BG_MEASURE)
            continue;
        const bg_harness *harness = item->benchmark->harness;
        item->shares_rows = mode == BG_MODE_PAIRED && harness && harness->driver &&
                            !harness->driver->is_c_library &&
                            bg_drives(item->base_match.benchmark, item->benchmark);
        BG_PUSH(project->arena, out,
                (weighted){item, weights[item->benchmark - suite->benchmarks.items]});
    }
    return 0;
}

static void guess_unknown_weights(weighted_list all)
{
    double sum = 0, known = 0;
    BG_EACH(const weighted, each, all) {
        sum += each->weight;
        known += each->weight > 0;
    }
    BG_EACH(weighted, each, all)
        if (each->weight <= 0)
            each->weight = known > 0 ? sum / known : 1;
}

static int heaviest_first(const void *left, const void *right)
{
    const weighted *a = left, *b = right;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return (a->item->position > b->item->position) - (a->item->position < b->item->position);
}

static const char *plan_id(const bg_plan *plan, const bg_session *session, size_t shards)
{
    bg_arena *arena = session->arena;
    const char *head = plan->head ? plan->head : bg_repo_head(session->project.repo);
    uint64_t hash = bg_hash(bg_hash(shards, plan->base), head);
    hash = bg_hash(hash + plan->mode, bg_join(arena, session->settings.filters, "\n"));
    BG_EACH(const bg_suite_plan, suite_plan, plan->suites) {
        hash = bg_hash(bg_hash(hash, suite_plan->head.name), suite_plan->head.text.data);
        BG_EACH(const bg_planned_benchmark, item, suite_plan->benchmarks)
            hash = bg_hash(hash + 4 * item->shard + item->task, item->benchmark->name);
    }
    return bg_format(arena, "%016" PRIx64, hash);
}

int bg_plan_shards(const char **id, bg_plan *plan, const bg_session *session, size_t shards,
                   bg_error *err)
{
    weighted_list all = {0};
    BG_EACH(const bg_suite_plan, suite_plan, plan->suites)
        if (weigh_suite(&all, suite_plan, plan, &session->project, err) < 0)
            return -1;
    guess_unknown_weights(all);
    if (all.count)
        qsort(all.items, all.count, sizeof *all.items, heaviest_first);

    double *totals = BG_NEW(session->arena, double, shards);
    BG_EACH(const weighted, each, all) {
        size_t lightest = 0;
        for (size_t i = 1; i < shards; i++)
            if (totals[i] < totals[lightest])
                lightest = i;
        totals[lightest] += each->weight;
        each->item->shard = lightest + 1;
    }
    *id = plan_id(plan, session, shards);
    return 0;
}
