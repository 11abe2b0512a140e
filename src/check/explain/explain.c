#include "check/explain/explain.h"

#include <math.h>

#include "check/explain/attribution.h"
#include "check/explain/collector.h"
#include "check/explain/targets.h"
#include "core/util/clock.h"
#include "core/util/shell.h"
#include "core/util/units.h"

/* A check may profile for 30 s in all. The last 4 s are for naming addresses and tidying up. */
static const double BUDGET = 26 * BG_SECOND;
/* One result's time lies between these: less would name nothing, and more would add little. */
static const double LEAST_EACH = 1.5 * BG_SECOND, MOST_EACH = 12 * BG_SECOND;
/* `benchgate explain` has a user waiting for one result, and promises an answer in a minute. */
static const double IN_DEPTH = 60 * BG_SECOND;
/* Samples for each arm. With 600, a tenth of the time stands out, and with 12,000 a fortieth. */
enum { FEWEST_SAMPLES = 600, SAMPLES_IN_DEPTH = 4000, MOST_SAMPLES = 12000 };
enum { TOO_FEW_SAMPLES = FEWEST_SAMPLES / 3 }; /* So few samples can show only a large gain. */
/* Memory varies little between runs. Each result in depth can take a minute, so few are done. */
enum { MOST_MEMORY_ROUNDS = 5, MOST_IN_DEPTH = 5 };
/* A run with fewer samples, which take about 10 ms, is mostly the starting of its processes. */
enum { SAMPLES_OF_START = 20 };

typedef struct {
    bg_explainer *explainer;
    const bg_benchmark_comparison *comparison;
    bg_collector collector;
} examination;

/* Lists the repository's files once. If that fails, profiles only lack their file names. */
static void list_files(bg_explainer *e)
{
    bg_arena *arena = e->session->arena;
    bg_repo *repo = e->session->project.repo;
    bg_strings paths;
    bg_error ignored;
    if (e->has_files)
        return;
    e->has_files = true;
    if (bg_repo_files(&paths, repo, e->base, &ignored) == 0)
        bg_map_put_all(arena, &e->files, paths);
    if (bg_repo_changes(&paths, repo, e->base, e->head, &ignored) == 0) {
        bg_map_put_all(arena, &e->files, paths);
        bg_map_put_all(arena, &e->changed, paths);
    }
}

static bool has_enough(const examination *x, const bg_collection *collection, const bg_target *lead)
{
    bool is_time = collection->cost == BG_COST_TIME;
    if (is_time ? collection->samples >= MOST_SAMPLES : collection->rounds >= MOST_MEMORY_ROUNDS)
        return true;
    if (is_time &&
        collection->samples < (x->explainer->in_depth ? SAMPLES_IN_DEPTH : FEWEST_SAMPLES))
        return false;
    bg_arena *scratch = bg_arena_child(x->collector.arena);
    bg_stack_comparison stacks = bg_stacks_for(scratch, collection, lead->finding, lead->stage);
    bool is_explained = bg_is_explained(scratch, &stacks);
    bg_arena_free(scratch);
    return is_explained || lead->result->status != BG_STATUS_FAIL;
}

/* A harness that ends at once only reports earlier work, so its functions are not to blame. */
static bool only_starts(const examination *x, const bg_collection *collection)
{
    const bg_benchmark *benchmark = x->comparison->arms[BG_HEAD].benchmark;
    return collection->cost == BG_COST_TIME && benchmark->harness && !benchmark->service.text &&
           collection->samples < SAMPLES_OF_START * collection->rounds;
}

/* Profiles one round, and more while they fit in `time`. Checks for enough grow rarer. */
static int collect(bg_collection *collection, examination *x, const bg_target *lead, double time,
                   bg_error *err)
{
    int64_t started = bg_now();
    for (size_t next_look = 1; !collection->failure;) {
        if (bg_collect_round(collection, &x->collector, err) < 0)
            return -1;
        if (only_starts(x, collection))
            *collection = (bg_collection){
                .failure =
                    "its run is too short; have it do the work that it reports, for over 10 ms"};
        double rounds = (double)collection->rounds;
        if (collection->failure || bg_since(started) * (rounds + 1) / rounds > time)
            break;
        /* One run can be unlike the next, as where a runtime's idle threads spin in just one. */
        if (collection->rounds < next_look ||
            (collection->rounds < BG_ENOUGH_PROFILED_RUNS && bg_since(started) < LEAST_EACH))
            continue;
        if (has_enough(x, collection, lead))
            break;
        next_look += 1 + next_look / 4;
    }
    return 0;
}

static const char *explain_command(const bg_explainer *e, const bg_result *result)
{
    bg_arena *arena = e->session->arena;
    return bg_format(arena, "`benchgate explain %s --against %s%s%s`",
                     bg_shell_word(arena, result->name), bg_short_commit(arena, e->base),
                     e->head ? " --head " : "", e->head ? bg_short_commit(arena, e->head) : "");
}

static const char *note_for(const examination *x, const bg_target *target, double samples)
{
    bg_arena *arena = x->explainer->session->arena;
    const char *advice = bg_profiler_advice(x->collector.profilers[BG_HEAD], arena);
    bool names_any = false;
    BG_EACH(const bg_profile_function, function, target->profile->functions)
        names_any = names_any || !function->within_noise;
    if (names_any || target->profile->note || target->result->status != BG_STATUS_FAIL)
        return advice ? advice : target->profile->note;
    if (samples < TOO_FEW_SAMPLES)
        return bg_format(
            arena,
            "the profile has too few samples to name a function; run %s on a quieter machine",
            explain_command(x->explainer, target->result));
    return bg_format(arena,
                     "the added cost is spread thinly: no function stands out from the noise%s%s",
                     advice ? "; " : "", advice ? advice : "");
}

static void fill_in(examination *x, const bg_collection *collection, const bg_target *target)
{
    bg_explainer *e = x->explainer;
    bg_arena *arena = e->session->arena;
    if (!collection->rounds) {
        target->profile->note = bg_format(arena, "not profiled: %s", collection->failure);
        return;
    }
    bg_arena *scratch = bg_arena_child(arena);
    bg_stack_comparison stacks = bg_stacks_for(scratch, collection, target->finding, target->stage);
    bg_fill_profile(target->profile, arena, &stacks, &e->changed, e->in_depth);
    if (stacks.is_of_whole_run && !target->profile->note)
        target->profile->note =
            "this profile is of the whole run, and names only a function whose share of it grew; "
            "for a sharper one, give this result a command of its own";
    target->profile->note = note_for(x, target, bg_effective_samples(&stacks));
    bg_arena_free(scratch);
}

/* The verdicts stand whatever happens here, so an error only ends the profiling. */
static void profile_groups(examination *x, bg_target_groups groups)
{
    bg_explainer *e = x->explainer;
    bg_host *host = &e->session->host;
    const char *stop = NULL;
    BG_EACH(const bg_target_group, group, groups) {
        const bg_target *lead = group->targets.items;
        double others =
            (double)(groups.items + groups.count - group) + !!x->comparison->benchmarks_after;
        double left = (double)(host->deadline - bg_now());
        double time =
            e->in_depth ? IN_DEPTH : fmin(left, fmin(fmax(left / others, LEAST_EACH), MOST_EACH));
        if (e->in_depth && e->profiled++ == MOST_IN_DEPTH)
            stop = "the name picks too many results; name one";
        bg_collection collection = {.part = group->part, .cost = group->cost, .failure = stop};
        bg_error err;
        if (!stop)
            bg_progress(e->session, "%s: %s, profiling", x->comparison->suite, lead->result->name);
        if (!stop && (bg_host_stopped(host) || collect(&collection, x, lead, time, &err) < 0))
            stop = collection.failure = bg_host_stopped(host)
                                            ? bg_format(e->session->arena,
                                                        "a check has no more time for that; run "
                                                        "%s, or its like for another result",
                                                        explain_command(e, lead->result))
                                            : bg_copy(e->session->arena, err.message);
        BG_EACH(const bg_target, target, group->targets)
            fill_in(x, &collection, target);
    }
}

void bg_explain(bg_explainer *e, const bg_measuring *measuring, bg_comparison_outcome *outcome)
{
    bg_session *session = e->session;
    examination *x = &(examination){e, .comparison = measuring->comparison};
    bg_target_groups groups = bg_choose_targets(
        session->arena, x->comparison->arms[BG_HEAD].benchmark, outcome, e->in_depth);
    if (!groups.count)
        return;

    int64_t started = bg_now(), deadline = session->host.deadline;
    int64_t end = started + (int64_t)(BUDGET - e->spent);
    if (!e->in_depth && (!deadline || end < deadline))
        session->host.deadline = end;
    list_files(e);
    x->collector = (bg_collector){
        .arena = bg_arena_child(session->arena),
        .sampler = measuring->sampler,
        .arms = x->comparison->arms,
        .working_tree = bg_repo_root(session->project.repo),
        .files = &e->files,
    };
    profile_groups(x, groups);
    bg_collector_close(&x->collector);
    bg_arena_free(x->collector.arena);
    session->host.deadline = deadline;
    e->spent += bg_since(started);
}
