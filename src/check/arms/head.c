#include "check/arms/head.h"

#include "check/arms/stale.h"
#include "check/cache/privacy.h"
#include "core/util/units.h"
#include "runner/failures.h"

void bg_arms_warn(bg_arms *arms, bg_arena *arena, const char *text)
{
    bg_strings_add_once(arena, &arms->warnings, bg_format(arena, "%s: %s", arms->suite, text));
}

int bg_arms_build_one(bg_arms *arms, bg_session *session, size_t arm, bg_error *err)
{
    bg_build_release(&arms->builds[arm], session);
    int status = bg_build_arm(&arms->builds[arm], session, &arms->requests[arm], err);
    const char *why = bg_why_not_kept(&arms->builds[arm].slot);
    if (why)
        bg_strings_add_once(session->arena, &arms->notes,
                            bg_format(session->arena, "the build of %s is not cached, since %s",
                                      arms->requests[arm].role, why));
    if (arms->builds[arm].wrote_through_links)
        bg_arms_warn(
            arms, session->arena,
            bg_format(session->arena,
                      "building %s wrote into the working tree through `link`, so head and the "
                      "base may share what was built; link only what builds do not write",
                      arms->requests[arm].role));
    return status;
}

const char *bg_why_no_baseline_arm(const bg_arms *arms, bg_arena *arena)
{
    return bg_format(
        arena, "the baseline commit %s no longer builds: %s; `benchgate record` starts afresh",
        bg_short_commit(arena, arms->baseline_commit), arms->builds[BG_BASELINE_ARM].failure);
}

static bool builds_alike(bg_arena *arena, const bg_suite_file *one, const bg_suite_file *other)
{
    return one && bg_equal(one->build.text, other->build.text) &&
           bg_equal(bg_join(arena, one->env, "\n"), bg_join(arena, other->env, "\n"));
}

static int head_does_not_build(const bg_arms *arms, bg_arena *arena, const bg_build *head,
                               bg_error *err)
{
    return bg_build_error(head, bg_format(arena, "the suite %s", arms->suite),
                          "Mend the build, and check again.", err);
}

/* Builds head in the working tree, or with --head in the cache. */
static int build_head(bg_arms *arms, bg_session *session, bg_error *err)
{
    const bg_suite_file *suite = arms->requests[BG_HEAD].suite;
    if (!builds_alike(session->arena, arms->working_tree->built_suite, suite)) {
        arms->working_tree->built_suite = suite;
        arms->working_tree->build_began = arms->began;
    }
    if (bg_arms_build_one(arms, session, BG_HEAD, err) < 0)
        return -1;
    const bg_build *head = &arms->builds[BG_HEAD];
    return head->failure ? head_does_not_build(arms, session->arena, head, err) : 0;
}

/* Names a gated figure that varies with the length of a path: allocations, or a file's size. */
static const char *find_exact_gate(const bg_suite_file *suite)
{
    BG_EACH(const bg_benchmark, benchmark, suite->benchmarks) {
        if (benchmark->size)
            return "a size";
        BG_EACH(const bg_limit, limit, benchmark->policy.metrics)
            if (!benchmark->harness && bg_metric_kind_of(limit->name).exact)
                return limit->name;
    }
    return NULL;
}

int bg_begin_head(bg_arms *arms, bg_session *session, bg_error *err)
{
    const bg_build_request *request = &arms->requests[BG_HEAD];
    /* If head will be built in the cache, it waits for the base, to reuse its dependencies. */
    bool waits =
        arms->mode == BG_MODE_PAIRED && (request->commit || find_exact_gate(request->suite));
    /* Where an earlier check needed a copy, building in place too would waste the time. */
    if (!waits && !request->commit && request->suite->build.text &&
        bg_has_copy(&waits, session, request, err) < 0)
        return -1;
    return waits ? 0 : build_head(arms, session, err);
}

static const char *why_copy(const bg_arms *arms, const bg_session *session)
{
    bg_arena *arena = session->arena;
    const bg_build *head = &arms->builds[BG_HEAD], *base = &arms->builds[BG_BASE];
    const char *exact = find_exact_gate(arms->requests[BG_HEAD].suite);
    if (exact && base->root)
        return bg_format(arena, "the length of a path can change %s", exact);
    if (!head->root)
        return "an earlier check needed one";
    const char *stale = bg_why_stale(arms, session);
    if (stale)
        return stale;
    return base->root && bg_find_new_failure(arena, head->endings, base->endings)
               ? "a step of its build failed in the working tree"
               : NULL;
}

/* Finds failed steps in `build`, since a script's status is only that of its last line. */
static int check_build_steps(bg_arms *arms, bg_arena *arena, bg_error *err)
{
    bg_build *head = &arms->builds[BG_HEAD], *base = &arms->builds[BG_BASE];
    const char *failed = bg_find_new_failure(arena, head->endings, base->endings);
    if (failed) {
        head->failure = bg_format(arena, "within `build`, %s, and in the base it does not", failed);
        head->slot.finished = false;
        return head_does_not_build(arms, arena, head, err);
    }
    failed = bg_find_added_failure(arena, head->endings, base->endings, head->root);
    if (failed)
        bg_arms_warn(
            arms, arena,
            bg_format(arena, "head may be only partly built, since within `build` %s", failed));
    failed = bg_find_new_failure(arena, base->endings, head->endings);
    if (!failed)
        return 0;
    bg_arms_warn(
        arms, arena,
        bg_format(arena, "the base may be only partly built, since within `build` %s", failed));
    base->slot.finished = false;
    return 0;
}

static const char *show_time(bg_arena *arena, const bg_build *build)
{
    return bg_copy(arena, bg_show((double)(build->ended - build->began), "ns").text);
}

/* Notes the build times if both arms were built in full, as head is if it can stay in place. */
static void note_build_times(bg_arms *arms, bg_arena *arena)
{
    const bg_build *head = &arms->builds[BG_HEAD], *base = &arms->builds[BG_BASE];
    bool is_first_in_place =
        !head->checkout.tree && !arms->why_copied && arms->working_tree->build_began == arms->began;
    if (base->afresh && base->began && head->began && (head->afresh || is_first_in_place))
        BG_PUSH(arena, &arms->asides,
                bg_format(arena, "the base was built in %s, and head in %s", show_time(arena, base),
                          show_time(arena, head)));
}

int bg_finish_head(bg_arms *arms, bg_session *session, bg_error *err)
{
    bool may_copy = bg_arms_can_copy_head(arms) ||
                    (arms->mode != BG_MODE_PAIRED && !arms->requests[BG_HEAD].commit);
    const char *why = may_copy ? why_copy(arms, session) : NULL;
    if ((why && bg_arms_copy_head(arms, session, why, err) < 0) ||
        (!arms->builds[BG_HEAD].root && build_head(arms, session, err) < 0))
        return -1;
    if (!arms->builds[BG_BASE].root)
        return 0;
    note_build_times(arms, session->arena);
    return check_build_steps(arms, session->arena, err);
}

bool bg_arms_can_copy_head(const bg_arms *arms)
{
    return !arms->requests[BG_HEAD].commit && !arms->why_copied && arms->builds[BG_BASE].root;
}

int bg_arms_copy_head(bg_arms *arms, bg_session *session, const char *why, bg_error *err)
{
    bg_arena *arena = session->arena;
    bg_build *head = &arms->builds[BG_HEAD];
    arms->why_copied = why;
    arms->in_place = *head;
    arms->requests[BG_HEAD].is_copy = true;
    if (bg_arms_build_one(arms, session, BG_HEAD, err) < 0)
        return -1;
    if (!head->failure)
        return 0;
    bg_arms_warn(
        arms, arena,
        bg_format(arena,
                  "head does not build from the files that git sees (%s), so it was built "
                  "in the working tree, unlike the base; add what it needs to git or to `link`",
                  head->failure));
    bg_arms_drop_copy(arms, session);
    return 0;
}

int bg_arms_return_to_tree(bg_arms *arms, bg_session *session, bg_error *err)
{
    bg_arms_drop_copy(arms, session);
    bg_arms_warn(arms, session->arena,
                 bg_format(session->arena,
                           "head may be measured with an old build, since %s, and it does not run "
                           "in a clean copy; clean the working tree, or name its inputs in `link`",
                           arms->why_copied));
    return arms->builds[BG_HEAD].root ? 0 : build_head(arms, session, err);
}

void bg_arms_drop_copy(bg_arms *arms, bg_session *session)
{
    bg_build_release(&arms->builds[BG_HEAD], session);
    arms->builds[BG_HEAD] = arms->in_place;
    arms->requests[BG_HEAD].is_copy = false;
}

int bg_arms_fetch_again(bg_arms *arms, bg_session *session, bg_error *err)
{
    for (size_t arm = BG_ARMS; arm-- > 0;) {
        bg_build *build = &arms->builds[arm];
        bg_child_exits earlier = build->endings;
        arms->requests[arm].fetched_since = arms->began;
        if (!build->root || !bg_fetched_before(build, arms->began))
            continue;
        if (bg_arms_build_one(arms, session, arm, err) < 0)
            return -1;
        /* A script may go on after a download has failed, and leave only part of a build. */
        const char *step = bg_find_new_failure(session->arena, build->endings, earlier);
        if (step && !build->failure) {
            build->failure = bg_format(session->arena, "within `build`, %s", step);
            build->root = NULL;
            build->slot.finished = false;
        }
        if (build->failure && arm != BG_BASELINE_ARM)
            return bg_build_error(build, arms->requests[arm].role,
                                  "Its cached build used the network, so it had to be made again "
                                  "to confirm a result. See that what it fetches is still there.",
                                  err);
        if (build->failure)
            BG_PUSH(session->arena, &arms->notes,
                    bg_format(session->arena, "drift was not checked: %s",
                              bg_why_no_baseline_arm(arms, session->arena)));
    }
    return 0;
}

int bg_arms_restore(bg_arms *arms, bg_session *session, bg_error *err)
{
    for (size_t arm = BG_ARMS; arm-- > 0;) {
        bg_build *build = &arms->builds[arm];
        if (!build->root || !build->slot.folder ||
            bg_restore_tree(build->slot.arena, &build->slot.inventory, build->slot.tree))
            continue;
        if (bg_arms_build_one(arms, session, arm, err) < 0)
            return -1;
        if (build->failure)
            return bg_build_error(build, arms->requests[arm].role, "It did a moment ago.", err);
    }
    return 0;
}
