#include "check/fairness/fairness.h"

#include <sys/wait.h>

#include "check/arms/checkout.h"
#include "check/cache/privacy.h"
#include "check/fairness/inspection.h"
#include "core/util/file.h"
#include "runner/failures.h"

typedef struct {
    bg_session *session;
    bg_arms *arms;
    bg_benchmark_comparison *comparison;
    const bg_benchmark *benchmark;
    bool may_retry;
    const char *try_again; /* why the attempt must be repeated, if it must */
    bg_fairness found;
    const char *missing_input; /* a sentence on an input that head's copy lacks, if any */
} attempt;

/* Returns the error for a Git LFS pointer that an arm read in place of its file, or NULL. */
static const char *find_lfs_pointer(const bg_inspection *in, size_t arm)
{
    const bg_slot *slot = &in->arms->builds[arm].slot;
    const bg_observation *both[] = {&in->activities[arm].setup, &in->activities[arm].run};
    if (!slot->folder)
        return NULL;
    bg_unfetched_paths gaps = bg_checkout_gaps(slot);
    bg_strings copied = bg_slot_recall(slot, BG_COPIED);
    bg_map pointers = {0};
    for (size_t i = 0; i < gaps.count; i++)
        if (gaps.items[i].lfs && !bg_strings_have(copied, gaps.items[i].path))
            bg_map_put(in->arena, &pointers, bg_path(in->arena, slot->tree, gaps.items[i].path), i);
    size_t at;
    for (size_t i = 0; gaps.count && i < BG_COUNT(both); i++)
        BG_EACH(const bg_input, input, both[i]->inputs)
            if (bg_map_get(&pointers, input->path, &at))
                return gaps.items[at].problem;
    return NULL;
}

static int find_sharing(const char **out, const bg_inspection *in, bg_error *err)
{
    *out = NULL;
    for (size_t arm = BG_BASE; arm < BG_ARMS && !*out; arm++) {
        if (!in->activities[arm].launcher)
            continue;
        *out = bg_find_shared_socket(in, arm);
        *out = *out ? *out : bg_find_borrowed_file(in, arm);
        *out = *out ? *out : bg_find_shared_size(in, arm);
        *out = *out ? *out : bg_find_shared_setup(in, arm);
        if (!*out && bg_find_shared_product(out, in, arm, err) < 0)
            return -1;
    }
    return 0;
}

/* Makes an arm's exit statuses comparable. A code that head's benchmark allows becomes 0. */
static bg_child_exits comparable(const bg_inspection *in, size_t arm, bg_child_exits endings)
{
    endings = bg_relative_child_exits(in->arena, endings, in->benchmarks[arm].root);
    BG_EACH(bg_child_exit, each, endings)
        if (WIFEXITED(each->status) && bg_allows_exit(in->benchmarks[BG_HEAD].benchmark->exit_codes,
                                                      WEXITSTATUS(each->status)))
            each->status = 0;
    return endings;
}

/* Finds a step that fails inside one arm's successful commands, and not inside the other's. */
static bg_objection find_hidden_failure(const bg_inspection *in, size_t arm, size_t other)
{
    const bg_activity *own = &in->activities[arm], *theirs = &in->activities[other];
    const struct {
        const char *key, *output;
        bg_child_exits own, theirs;
    } commands[] = {{own->service ? "service" : "setup", own->setup_output, own->setup.endings,
                     theirs->setup.endings},
                    {"run", own->run_output, own->run.endings, theirs->run.endings}};
    for (size_t i = 0; i < BG_COUNT(commands) && !own->failure && !theirs->failure; i++) {
        const char *failure = bg_find_new_failure(in->arena, comparable(in, arm, commands[i].own),
                                                  comparable(in, other, commands[i].theirs));
        if (failure)
            return (bg_objection){bg_format(in->session->arena,
                                            "within `%s`, %s, and in %s it does not",
                                            commands[i].key, failure, bg_arm_name(other)),
                                  commands[i].output};
    }
    return (bg_objection){0};
}

static void warn_of_failure(bg_arms *arms, bg_arena *arena, const bg_benchmark *benchmark,
                            const char *failure)
{
    bg_arms_warn(arms, arena,
                 bg_format(arena, "within %s, %s, so it may not have done its work",
                           benchmark->name, failure));
}

static void warn_of_added_failure(const bg_inspection *in)
{
    const bg_activity *head = &in->activities[BG_HEAD], *base = &in->activities[BG_BASE];
    const bg_arm_benchmark *own = &in->benchmarks[BG_HEAD];
    const char *folder =
        bg_path(in->arena, own->root, own->benchmark->dir ? own->benchmark->dir : "");
    const char *failure =
        bg_find_added_failure(in->arena, comparable(in, BG_HEAD, head->run.endings),
                              comparable(in, BG_BASE, base->run.endings), folder);
    if (failure && !base->failure)
        warn_of_failure(in->arms, in->session->arena, own->benchmark, failure);
}

static bool has_all_rows(const bg_benchmark_comparison *comparison)
{
    return comparison->may_skip && !comparison->filters.count && !comparison->shard.count;
}

static int find_objections(bg_objection *objections, attempt *a, const bg_inspection *in,
                           bg_error *err)
{
    bg_arena *arena = a->session->arena;
    size_t warnings = a->arms->warnings.count;
    const char *shared = find_lfs_pointer(in, BG_BASE);
    if (!shared && find_sharing(&shared, in, err) < 0)
        return -1;
    bg_footprint head = bg_footprint_of(in, BG_HEAD, BG_ALL_PROGRAMS);
    bg_footprint base = bg_footprint_of(in, BG_BASE, BG_ALL_PROGRAMS);
    bg_missing_input missing_input = bg_find_missing_input(in, BG_HEAD, &head);
    shared = shared ? shared : bg_find_installed_copy(in, &base);
    if (!shared && missing_input.is_folder && in->arms->changes.files.count)
        shared = missing_input.sentence;
    objections[BG_HEAD].failure = bg_copy(arena, shared ? shared : find_lfs_pointer(in, BG_HEAD));
    if (objections[BG_HEAD].failure)
        return 0;
    bg_warn_of_sharing(in);
    a->missing_input = bg_copy(arena, missing_input.sentence);
    if (a->missing_input)
        bg_arms_warn(a->arms, arena, a->missing_input);
    a->found.edited = bg_find_own_sources(in, &head);

    bg_leftovers found =
        a->arms->builds[BG_HEAD].checkout.tree ? (bg_leftovers){0} : bg_find_leftovers(in);
    if (found.certain && a->may_retry && bg_arms_can_copy_head(a->arms)) {
        objections[BG_HEAD].failure = a->try_again = bg_copy(arena, found.certain);
        return 0;
    }
    a->found.leftover = bg_copy(arena, found.possible);
    a->found.leftover_is_input = found.is_input;
    a->found.is_affected = found.is_input && bg_change_affects(in, &head);

    objections[BG_HEAD] = find_hidden_failure(in, BG_HEAD, BG_BASE);
    if (!objections[BG_HEAD].failure)
        warn_of_added_failure(in);
    for (size_t arm = BG_BASE; arm < BG_ARMS; arm++) {
        if (!in->activities[arm].launcher)
            continue;
        objections[arm] = find_hidden_failure(in, arm, BG_HEAD);
        if (!objections[arm].failure)
            objections[arm].failure = bg_copy(arena, find_lfs_pointer(in, arm));
        /* One failure may be chance, or come from files that were left behind, so try again. */
        const char *failure = objections[objections[BG_HEAD].failure ? BG_HEAD : arm].failure;
        if (failure && a->may_retry)
            objections[BG_HEAD].failure = a->try_again = failure;
    }
    /* Footprints let a later check skip the run, which would also skip any warning. */
    if (!has_all_rows(a->comparison) || warnings != a->arms->warnings.count ||
        objections[BG_HEAD].failure || objections[BG_BASE].failure)
        return 0;
    return bg_keep_footprint(in, BG_BASE, &base, err) < 0
               ? -1
               : bg_keep_footprint(in, BG_HEAD, &head, err);
}

/* A crash is only a warning without a base, since the suite may always have had it. */
static void warn_of_crash(const attempt *a, const bg_activity *head)
{
    bg_arena *arena = a->session->arena;
    bg_child_exits endings =
        bg_relative_child_exits(arena, head->run.endings, a->arms->builds[BG_HEAD].root);
    const char *crash = bg_find_new_failure(arena, endings, (bg_child_exits){0});
    if (crash)
        warn_of_failure(a->arms, arena, a->benchmark, crash);
}

static int inspect(bg_objection *objections, void *context, const bg_activity *activities,
                   bg_error *err)
{
    attempt *a = context;
    for (size_t arm = 0; arm < BG_ARMS; arm++)
        if (activities[arm].setup.out_of_space || activities[arm].run.out_of_space)
            return bg_disk_full(a->comparison->arms[arm].root, err);
    if (!activities[BG_BASE].launcher || activities[BG_BASE].failure)
        warn_of_crash(a, &activities[BG_HEAD]);
    if (a->comparison->stored && a->benchmark->same_output)
        bg_arms_warn(a->arms, a->session->arena,
                     "`same_output` gates nothing in stored mode, where the base does not run");
    bg_inspection in = {a->session, bg_arena_child(a->session->arena), a->arms, a->comparison->arms,
                        activities};
    int status = activities[BG_BASE].launcher ? find_objections(objections, a, &in, err) : 0;
    if (!a->arms->builds[BG_HEAD].checkout.tree)
        bg_note_outputs(&in);
    if (a->comparison->stored) {
        bg_footprint head = bg_footprint_of(&in, BG_HEAD, BG_ALL_PROGRAMS);
        a->missing_input =
            bg_copy(a->session->arena, bg_find_missing_input(&in, BG_HEAD, &head).sentence);
    }
    a->found.objected = objections[BG_HEAD].failure;
    bg_arena_free(in.arena);
    return status;
}

static const char *find_difference(void *context, const bg_activity *activities, size_t heads,
                                   size_t bases)
{
    const attempt *a = context;
    if (a->missing_input)
        return "head and the base lack an input";
    bg_inspection in = {a->session, bg_arena_child(a->session->arena), a->arms, a->comparison->arms,
                        activities};
    bg_footprint head = bg_footprint_of(&in, BG_HEAD, heads);
    bg_footprint base = bg_footprint_of(&in, BG_BASE, bases);
    const char *difference = bg_copy(a->session->arena, bg_find_difference(&in, &head, &base));
    bg_arena_free(in.arena);
    return difference;
}

bool bg_skip_by_recall(bg_comparison_outcome *out, bg_session *session, bg_arms *arms,
                       const bg_benchmark_comparison *comparison)
{
    bg_inspection in = {session, bg_arena_child(session->arena), arms, comparison->arms, NULL};
    bg_footprint base;
    bool is_skipped = has_all_rows(comparison) && !bg_find_changed_lock(&in) &&
                      bg_recall_footprint(&base, &in) &&
                      !bg_find_missing_input(&in, BG_BASE, &base).sentence &&
                      !bg_find_installed_copy(&in, &base) && !bg_find_difference(&in, NULL, &base);
    *out = (bg_comparison_outcome){0};
    for (size_t i = 0; is_skipped && i + 1 < base.rows.count; i += 2) {
        const char *stage_of = base.rows.items[i + 1];
        bg_result result =
            bg_skipped_result(comparison->suite, bg_copy(session->arena, base.rows.items[i]));
        result.stage_of = *stage_of ? bg_copy(session->arena, stage_of) : NULL;
        BG_PUSH(session->arena, &out->results, result);
    }
    bg_arena_free(in.arena);
    return is_skipped;
}

static int open_attempt(bg_measuring *measuring, attempt *a, bg_error *err)
{
    bg_benchmark_comparison *comparison = a->comparison;
    for (size_t arm = 0; arm < BG_ARMS; arm++)
        comparison->arms[arm] = bg_build_benchmark(&a->arms->builds[arm], a->benchmark);
    comparison->arms[BG_HEAD].benchmark = a->benchmark; /* It has the stricter policy. */
    comparison->inspector =
        (bg_inspector){inspect, comparison->may_skip ? find_difference : NULL, a};
    a->found = (bg_fairness){0};
    int status = bg_comparison_open(measuring, a->session, comparison, err);
    comparison->inspector = (bg_inspector){0};
    return status;
}

int bg_start_afresh(bg_arms *arms, bg_session *session, const char *why, bg_error *err)
{
    if (bg_arms_can_copy_head(arms) && bg_arms_copy_head(arms, session, why, err) < 0)
        return -1;
    return bg_arms_restore(arms, session, err);
}

/* In stored mode no other arm needs `link`, so a suite may well rely on the working tree. */
static bool copy_falls_short(const attempt *a, bg_measuring *measuring)
{
    bg_parts parts = bg_sampler_results(measuring->sampler).parts;
    return a->comparison->stored && a->arms->requests[BG_HEAD].is_copy &&
           (a->missing_input || (parts.count && parts.items->arms[BG_HEAD].failure));
}

int bg_open_fairly(bg_fairness *out, bg_measuring *measuring, bg_session *session, bg_arms *arms,
                   bg_benchmark_comparison *comparison, bool may_retry, bg_error *err)
{
    attempt a = {session, arms, comparison, comparison->arms[BG_HEAD].benchmark,
                 .may_retry = may_retry};
    int status = open_attempt(measuring, &a, err);
    if (status == 0 && (a.try_again || copy_falls_short(&a, measuring))) {
        bg_comparison_close(&(bg_comparison_outcome){0}, measuring);
        a.may_retry = false;
        status = a.try_again ? bg_start_afresh(arms, session, a.try_again, err)
                             : bg_arms_return_to_tree(arms, session, err);
        if (status == 0)
            status = open_attempt(measuring, &a, err);
    }
    *out = a.found;
    return status;
}

void bg_add_fairness_notes(bg_comparison_outcome *outcome, bg_arena *arena, bg_arms *arms,
                           const bg_fairness *fairness, const bg_benchmark_comparison *comparison)
{
    bg_note_own_sources(outcome->results, arena, comparison->arms[BG_HEAD].benchmark,
                        fairness->edited);
    if (outcome->sampled.output_varies)
        bg_arms_warn(arms, arena,
                     bg_format(arena,
                               "`same_output` gates nothing in %s, since the base prints something "
                               "else each time; leave times and the like out of its output",
                               comparison->arms[BG_HEAD].benchmark->family));
    if (!arms->requests[BG_HEAD].is_copy)
        return;
    bg_strings_add_once(
        arena, &arms->asides,
        bg_format(arena, "head was run in a clean copy, since %s", arms->why_copied));
    BG_EACH(bg_result, result, outcome->results)
        if (result->verdict == BG_VERDICT_ERROR && !fairness->objected)
            BG_PUSH(
                arena, &result->notes,
                "a clean copy has no file that git ignores; if it needs one, name it in `link`");
}
