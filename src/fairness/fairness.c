#include "fairness/fairness.h"

#include <sys/wait.h>

#include "arms/checkout.h"
#include "cache/privacy.h"
#include "comparison/stored.h"
#include "fairness/inspection.h"
#include "runner/failures.h"
#include "util/file.h"

typedef struct {
    bg_session *session;
    bg_arms *arms;
    bg_benchmark_comparison *comparison;
    const bg_benchmark *benchmark;
    bool is_last;          /* attempt: nothing will be confirmed after it */
    bool is_second;        /* attempt */
    const char *try_again; /* why the attempt was given up, or NULL */
    bool objected;         /* to head */
    bg_leftovers leftovers;
    bg_benchmark_comparison asked; /* as the caller gave it */
} attempt;

/* The sentence for a Git LFS pointer that an arm has read in place of its content, or NULL. */
static const char *find_pointer(const bg_inspection *in, size_t arm)
{
    const bg_slot *slot = &in->arms->builds[arm].slot;
    const bg_observation *both[] = {&in->activities[arm].setup, &in->activities[arm].run};
    if (!slot->folder)
        return NULL;
    bg_gaps gaps = bg_checkout_gaps(slot);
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

/* An arm's endings, ready to be compared. A code that head's benchmark allows is a success. */
static bg_endings comparable(const bg_inspection *in, size_t arm, bg_endings endings)
{
    endings = bg_endings_within(in->arena, endings, in->benchmarks[arm].root);
    BG_EACH(bg_ending, each, endings)
        if (WIFEXITED(each->status) && bg_allows_exit(in->benchmarks[BG_HEAD].benchmark->exit_codes,
                                                      WEXITSTATUS(each->status)))
            each->status = 0;
    return endings;
}

/* What fails inside one arm's commands, though they succeed, and not inside the other's. */
static bg_objection find_lost_failure(const bg_inspection *in, size_t arm, size_t other)
{
    const bg_activity *own = &in->activities[arm], *theirs = &in->activities[other];
    const struct {
        const char *key, *output;
        bg_endings own, theirs;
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

static int object(bg_objection *objections, attempt *a, const bg_inspection *in, bg_error *err)
{
    bg_arena *arena = a->session->arena;
    const char *shared = find_pointer(in, BG_BASE);
    if (!shared && find_sharing(&shared, in, err) < 0)
        return -1;
    objections[BG_HEAD].failure = bg_copy(arena, shared ? shared : find_pointer(in, BG_HEAD));
    if (objections[BG_HEAD].failure)
        return 0;
    bg_warn_of_sharing(in);

    bg_leftovers found = {0};
    if (!a->arms->builds[BG_HEAD].checkout.tree && bg_find_leftovers(&found, in, err) < 0)
        return -1;
    if (found.certain && bg_arms_can_copy_head(a->arms)) {
        objections[BG_HEAD].failure = a->try_again = bg_copy(arena, found.certain);
        return 0;
    }
    a->leftovers = (bg_leftovers){NULL, bg_copy(arena, found.possible), found.is_input};

    objections[BG_HEAD] = find_lost_failure(in, BG_HEAD, BG_BASE);
    if (!objections[BG_HEAD].failure)
        warn_of_added_failure(in);
    for (size_t arm = BG_BASE; arm < BG_ARMS; arm++) {
        if (!in->activities[arm].launcher)
            continue;
        objections[arm] = find_lost_failure(in, arm, BG_HEAD);
        if (!objections[arm].failure)
            objections[arm].failure = bg_copy(arena, find_pointer(in, arm));
        /* Once may be chance, or come from what the working tree or an earlier arm left. */
        const char *failure = objections[objections[BG_HEAD].failure ? BG_HEAD : arm].failure;
        if (failure && !a->is_second)
            objections[BG_HEAD].failure = a->try_again = failure;
    }
    return 0;
}

/* With no base, nothing tells whether the suite has always put up with it. */
static void warn_of_crash(const attempt *a, const bg_activity *head)
{
    bg_arena *arena = a->session->arena;
    bg_endings endings = bg_endings_within(arena, head->run.endings, a->arms->builds[BG_HEAD].root);
    const char *crash = bg_find_new_failure(arena, endings, (bg_endings){0});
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
    int status = activities[BG_BASE].launcher ? object(objections, a, &in, err)
                 : a->comparison->stored      ? bg_warn_of_stale_build(&in, err)
                                              : 0;
    a->objected = objections[BG_HEAD].failure;
    bg_arena_free(in.arena);
    return status;
}

static bool has_status(bg_results results, bg_status status)
{
    BG_EACH(const bg_result, result, results)
        if (result->status == status)
            return true;
    return false;
}

static bool needs_confirming(const attempt *a, bg_results results)
{
    return a->leftovers.possible && bg_arms_can_copy_head(a->arms) &&
           has_status(results, BG_STATUS_FAIL);
}

static bool needs_new_services(const attempt *a, bg_results results)
{
    return a->benchmark->service.text && !a->comparison->stored &&
           has_status(results, BG_STATUS_FAIL);
}

/* Only the attempt that counts is worth a closer look. */
static void examine(void *context, bg_sampler *sampler, bg_comparison_outcome *outcome)
{
    const attempt *a = context;
    bool counts = a->is_last || !(needs_confirming(a, outcome->results) ||
                                  needs_new_services(a, outcome->results));
    if (a->asked.examine && counts)
        a->asked.examine(a->asked.examiner, sampler, outcome);
}

static void place_arms(const attempt *a)
{
    for (size_t arm = 0; arm < BG_ARMS; arm++)
        a->comparison->arms[arm] = bg_build_benchmark(&a->arms->builds[arm], a->benchmark);
    a->comparison->arms[BG_HEAD].benchmark = a->benchmark; /* as the base's policy has it */
}

static int compare(bg_comparison_outcome *out, attempt *a, bg_error *err)
{
    place_arms(a);
    a->comparison->inspector = (bg_inspector){inspect, a};
    a->comparison->examine = examine;
    a->comparison->examiner = a;
    a->try_again = a->leftovers.possible = NULL;
    a->objected = false;
    int status = a->comparison->stored
                     ? bg_run_stored_comparison(out, a->session, a->comparison, err)
                     : bg_run_comparison(out, a->session, a->comparison, err);
    a->comparison->inspector = (bg_inspector){0};
    a->comparison->examine = a->asked.examine;
    a->comparison->examiner = a->asked.examiner;
    a->is_second = true;
    return status;
}

/* With head in a clean copy if it can be, and every arm as its build left it. */
static int compare_again(bg_comparison_outcome *out, attempt *a, const char *why, bg_error *err)
{
    *out = (bg_comparison_outcome){0};
    if ((bg_arms_can_copy_head(a->arms) && bg_arms_copy_head(a->arms, a->session, why, err) < 0) ||
        bg_arms_restore(a->arms, a->session, err) < 0)
        return -1;
    return compare(out, a, err);
}

static void add_note(bg_results results, bg_arena *arena, bg_status status, const char *note)
{
    BG_EACH(bg_result, result, results)
        if (result->status == status)
            BG_PUSH(arena, &result->notes, note);
}

/* A failure stands unless it goes away in a clean copy. */
static int confirm(bg_comparison_outcome *out, attempt *a, bg_error *err)
{
    bg_arena *arena = a->session->arena;
    const char *doubt = a->leftovers.possible;
    bool is_input = a->leftovers.is_input;
    bg_comparison_outcome clean;
    int status = compare_again(&clean, a, "a failure in the working tree had to be confirmed", err);
    if (status < 0 && !bg_host_stopped(&a->session->host))
        return -1;
    if (status < 0 || has_status(clean.results, BG_STATUS_ERROR)) {
        bg_arms_drop_copy(a->arms, a->session);
        place_arms(a);
        add_note(out->results, arena, BG_STATUS_FAIL,
                 bg_format(arena, "this could not be confirmed in a clean copy, and %s", doubt));
        return 0;
    }
    *out = clean;
    if (has_status(clean.results, BG_STATUS_FAIL))
        return 0;
    const char *text =
        bg_format(arena, "%s failed in the working tree, but not in a clean copy; %s",
                  a->benchmark->name, doubt);
    /* Without its input, the benchmark may not have done its work in any arm. */
    if (is_input)
        bg_arms_warn(a->arms, arena, text);
    else
        BG_PUSH(arena, &out->notes, text);
    return 0;
}

/* All of a service's samples come from one process, which may just have been unlucky. */
static int confirm_with_new_services(bg_comparison_outcome *out, attempt *a, bg_error *err)
{
    bg_comparison_outcome second;
    if (compare(&second, a, err) < 0) {
        add_note(out->results, a->session->arena, BG_STATUS_FAIL,
                 "there was no time to confirm this with the services started again");
        return bg_host_stopped(&a->session->host) ? 0 : -1;
    }
    bg_keep_repeated_failures(second.results, a->session->arena, out->results);
    *out = second;
    return 0;
}

int bg_compare_fairly(bg_comparison_outcome *out, bg_session *session, bg_arms *arms,
                      bg_benchmark_comparison *comparison, bg_error *err)
{
    attempt a = {session, arms, comparison, comparison->arms[BG_HEAD].benchmark,
                 .asked = *comparison};
    int status = compare(out, &a, err);
    if (status == 0 && a.try_again)
        status = compare_again(out, &a, a.try_again, err);
    else if (a.try_again)
        *out = (bg_comparison_outcome){0};
    a.is_last = true;
    if (status == 0 && needs_confirming(&a, out->results))
        status = confirm(out, &a, err);
    else if (status == 0 && needs_new_services(&a, out->results))
        status = confirm_with_new_services(out, &a, err);

    if (out->sampled.output_varies)
        bg_arms_warn(arms, session->arena,
                     bg_format(session->arena,
                               "`same_output` gates nothing in %s, since the base prints something "
                               "else each time; leave times and the like out of its output",
                               a.benchmark->family));
    if (!arms->requests[BG_HEAD].like)
        return status;
    bg_strings_add_once(
        session->arena, &arms->notes,
        bg_format(session->arena, "head was run in a clean copy, since %s", arms->why_copied));
    BG_EACH(bg_result, result, out->results)
        if (result->verdict == BG_VERDICT_ERROR && !a.objected)
            BG_PUSH(
                session->arena, &result->notes,
                "a clean copy has no file that git ignores; if it needs one, name it in `link`");
    return status;
}
