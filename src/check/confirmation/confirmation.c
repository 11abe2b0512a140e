#include "check/confirmation/confirmation.h"

#include "check/arms/head.h"
#include "check/confirmation/aligned.h"
#include "check/fairness/fairness.h"

/*
 * This share of a benchmark's time until the deadline is kept for confirming. It is under half
 * because only the suspects are measured again.
 */
static const double FOR_CONFIRMING = 0.4;

/* One of a benchmark's two measurements. */
typedef struct {
    bg_benchmark_comparison comparison;
    bg_measuring measuring;
    bg_fairness fairness;
    bg_comparison_outcome outcome;
} measurement;

/* The results that screening suspects, and what besides the change could explain them. */
typedef struct {
    bg_suspects suspects;
    const char *aligning; /* how to pin the code, if it may only have moved */
    const char *leftover; /* a clause on the working tree, if that may be to blame */
} doubts;

static doubts list_doubts(bg_arena *arena, const bg_arms *arms, const measurement *first)
{
    doubts found = {.suspects = bg_list_suspects(arena, first->outcome.results)};
    if (found.suspects.any_could_be_layout)
        found.aligning = bg_how_to_align(arena, arms, first->measuring.sampler,
                                         first->comparison.arms[BG_HEAD].benchmark);
    if (found.suspects.any_may_fail && bg_arms_can_copy_head(arms))
        found.leftover = first->fairness.leftover;
    return found;
}

/* Measures once. The arms stay set up, even after an error. */
static int measure(measurement *m, bg_session *session, bg_arms *arms, bool is_first, bg_error *err)
{
    if (bg_open_fairly(&m->fairness, &m->measuring, session, arms, &m->comparison, is_first, err) <
        0)
        return -1;
    int status = bg_comparison_run(&m->outcome, &m->measuring, err);
    bg_add_fairness_notes(&m->outcome, session->arena, arms, &m->fairness, &m->comparison);
    return status;
}

static bool has_error(bg_results results)
{
    BG_EACH(const bg_result, result, results)
        if (result->verdict == BG_VERDICT_ERROR ||
            (result->output && !bg_result_was_compared(result)))
            return true;
    return false;
}

static bg_benchmark_comparison second_comparison(const measurement *first, const doubts *found)
{
    bg_benchmark_comparison again = first->comparison;
    const bg_policy *policy = again.common.policy;
    again.suspects = &found->suspects;
    again.earlier = first->measuring.sampler;
    again.drive &= !first->outcome.sampled.obstacle;
    again.shard = (bg_shard){0};
    again.time_kept = 0;
    again.may_skip = false;
    /* A gain gets two warm-ups, since a program may crash only on what its first run left. */
    again.fewest_warm_ups = found->suspects.any_gains ? 2 : 0;
    again.skips_counts = found->suspects.all_are_times && !again.stored && !policy->metrics.count &&
                         !policy->budgets.count && !policy->results.count;
    return again;
}

/*
 * Measures the suspects in new processes, and explains failures. Services are new too, since all of
 * an arm's samples came from one server, which may have been unlucky in how its memory lay.
 */
static int measure_again(measurement *second, const measurement *first, const doubts *found,
                         bg_session *session, bg_arms *arms, bg_explainer *explainer, bg_error *err)
{
    *second = (measurement){.comparison = second_comparison(first, found)};
    int status = measure(second, session, arms, false, err);
    if (status == 0 && explainer && !explainer->in_depth)
        bg_explain(explainer, &second->measuring, &second->outcome);
    bg_comparison_close(&second->outcome, &second->measuring);
    return status;
}

static void add_note(bg_results results, bg_arena *arena, const char *note)
{
    BG_EACH(bg_result, result, results)
        if (result->status == BG_STATUS_FAIL)
            BG_PUSH(arena, &result->notes, note);
}

static bool any_fails(bg_results results)
{
    BG_EACH(const bg_result, result, results)
        if (result->status == BG_STATUS_FAIL)
            return true;
    return false;
}

/* The arms did different work, so the failure neither blames the change nor clears it. */
static void refuse_to_judge(bg_results results, bg_arena *arena, const char *leftover)
{
    const char *message =
        bg_format(arena, "it fails in the working tree, and not in a clean copy: %s", leftover);
    BG_EACH(bg_result, result, results)
        if (result->status == BG_STATUS_FAIL)
            *result = bg_plain_result(result->suite, result->name, BG_VERDICT_ERROR, message);
}

/*
 * Measures again in aligned builds or a clean copy. If head cannot run there, it uses the ordinary
 * arms and notes the doubts. Afterwards *found has only the doubts that were tested.
 */
static int confirm(measurement *second, const measurement *first, doubts *found,
                   bg_session *session, bg_arms *arms, bg_explainer *explainer, bg_error *err)
{
    bg_arena *arena = session->arena;
    bg_aligned aligned = {0};
    bg_arms *clean = NULL;
    size_t asides = arms->asides.count, notes = arms->notes.count;
    int status = 0;
    if (found->aligning) {
        status = bg_align(&aligned, session, arms, err);
        clean = aligned.is_built ? &aligned.arms : NULL;
    } else if (found->leftover) {
        status = bg_start_afresh(arms, session, "a failure in the working tree had to be confirmed",
                                 err);
        clean = arms->requests[BG_HEAD].is_copy ? arms : NULL;
    }
    if (status == 0 && clean)
        status = measure_again(second, first, found, session, clean, explainer, err);
    bool is_clean = clean && !has_error(second->outcome.results);
    /* Without its input, the benchmark may not have done the work that the change has slowed. */
    bool lacks_input = found->leftover && first->fairness.is_affected && clean &&
                       !any_fails(second->outcome.results);
    is_clean = is_clean && !lacks_input;
    bool is_aligned = is_clean && aligned.is_built &&
                      !bg_aligning_did_nothing(arena, &aligned, arms, first->measuring.sampler);
    bg_aligned_release(&aligned, session);

    if (status == 0 && !is_clean) {
        if (clean == arms) {
            bg_arms_drop_copy(arms, session);
            arms->asides.count = asides;
            arms->notes.count = notes;
        }
        status = measure_again(second, first, found, session, arms, explainer, err);
    }
    if (lacks_input)
        refuse_to_judge(second->outcome.results, arena, found->leftover);
    else if (found->leftover && !is_clean)
        add_note(second->outcome.results, arena,
                 bg_format(arena, "this could not be confirmed in a clean copy, and %s",
                           found->leftover));
    if (found->aligning && !is_aligned)
        add_note(second->outcome.results, arena,
                 bg_format(arena,
                           "its code may only have moved in memory, and that could not be tested; "
                           "to rule it out, %s, unless the build does already",
                           found->aligning));
    found->leftover = is_clean ? found->leftover : NULL;
    found->aligning = is_aligned ? found->aligning : NULL;
    return status;
}

static void report_leftover(bg_comparison_outcome *out, bg_arena *arena, bg_arms *arms,
                            const measurement *first, const doubts *found)
{
    const char *text =
        bg_format(arena, "%s seemed worse in the working tree, but not in a clean copy%s; %s",
                  first->comparison.arms[BG_HEAD].benchmark->name,
                  found->aligning ? " with aligned functions" : "", found->leftover);
    /* Without its input, the benchmark will not do its work for the next change either. */
    if (first->fairness.leftover_is_input)
        bg_arms_warn(arms, arena, text);
    else
        BG_PUSH(arena, &out->notes, text);
}

int bg_judge_benchmark(bg_comparison_outcome *out, bg_session *session, bg_arms *arms,
                       const bg_benchmark_comparison *comparison, bg_explainer *explainer,
                       bg_error *err)
{
    if (bg_skip_by_recall(out, session, arms, comparison))
        return 0;
    measurement first = {.comparison = *comparison}, second = {0};
    first.comparison.common.must_fail_twice = true;
    first.comparison.time_kept = FOR_CONFIRMING;

    /* Observe and screen. */
    int status = measure(&first, session, arms, true, err);
    doubts found = list_doubts(session->arena, arms, &first);
    if (status == 0 && explainer && explainer->in_depth)
        bg_explain(explainer, &first.measuring, &first.outcome);
    bool is_whole = bg_comparison_close(&first.outcome, &first.measuring);
    *out = first.outcome;
    if (!found.suspects.results.count || !is_whole)
        return status;

    /* Confirm and explain. */
    if (status == 0)
        status = bg_arms_fetch_again(arms, session, err);
    if (status == 0)
        status = confirm(&second, &first, &found, session, arms, explainer, err);
    out->stopped = status < 0 && bg_host_stopped(&session->host);
    bg_settle_suspects(out->results, session->arena, &found.suspects,
                       (bg_second_measurement){second.outcome.results, status < 0,
                                               found.leftover ? NULL : found.aligning});
    if (status == 0 && found.leftover && found.suspects.any_fails && !any_fails(out->results))
        report_leftover(out, session->arena, arms, &first, &found);
    return status;
}
