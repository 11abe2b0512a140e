#include "arms/head.h"

#include <sys/stat.h>

#include "arms/variables.h"
#include "cache/privacy.h"
#include "os/files.h"
#include "runner/failures.h"
#include "util/file.h"
#include "util/units.h"

void bg_arms_warn(bg_arms *arms, bg_arena *arena, const char *text)
{
    bg_strings_add_once(arena, &arms->warnings, bg_format(arena, "%s: %s", arms->suite, text));
}

int bg_arms_build_one(bg_arms *arms, bg_session *session, size_t arm, bg_error *err)
{
    bg_build_release(&arms->builds[arm], session);
    int status = bg_build_arm(&arms->builds[arm], session, &arms->requests[arm], err);
    if (arms->builds[arm].began)
        arms->ended = arms->builds[arm].ended;
    const char *why = bg_why_not_kept(&arms->builds[arm].slot);
    if (why)
        bg_strings_add_once(session->arena, &arms->notes,
                            bg_format(session->arena, "the build of %s is not cached, since %s",
                                      arms->requests[arm].role, why));
    if (arms->builds[arm].wrote_through_links)
        bg_arms_warn(
            arms, session->arena,
            bg_format(session->arena,
                      "building %s wrote into the working tree through `link`, so the arms "
                      "may share what was built; link only what builds do not write",
                      arms->requests[arm].role));
    return status;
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

/* In the working tree, or for --head in the cache. */
static int build_head(bg_arms *arms, bg_session *session, bg_error *err)
{
    const bg_suite_file *suite = arms->requests[BG_HEAD].suite;
    if (!builds_alike(session->arena, arms->last_build->suite, suite))
        *arms->last_build = (bg_last_build){suite, arms->began};
    if (bg_arms_build_one(arms, session, BG_HEAD, err) < 0)
        return -1;
    const bg_build *head = &arms->builds[BG_HEAD];
    return head->failure ? head_does_not_build(arms, session->arena, head, err) : 0;
}

/* A command's allocations and a program's size vary with the length of their paths. */
static const char *find_exact_gate(const bg_suite_file *suite)
{
    BG_EACH(const bg_benchmark, benchmark, suite->benchmarks) {
        if (benchmark->size)
            return "a size";
        BG_EACH(const bg_limit, limit, benchmark->policy.metrics)
            if (!benchmark->format && bg_metric_kind_of(limit->name).exact)
                return limit->name;
    }
    return NULL;
}

int bg_begin_head(bg_arms *arms, bg_session *session, bg_error *err)
{
    const bg_build_request *request = &arms->requests[BG_HEAD];
    bool needs_copy = false;
    if (arms->mode == BG_MODE_PAIRED && !request->commit) {
        needs_copy = find_exact_gate(request->suite);
        /* Where an earlier check needed one, building in place too would waste the time. */
        if (!needs_copy && request->suite->build.text &&
            bg_has_copy(&needs_copy, session, request, err) < 0)
            return -1;
    }
    return needs_copy ? 0 : build_head(arms, session, err);
}

/* A file that the base's build makes, and that head's build found in place and left alone. */
static const char *find_stale_product(const bg_arms *arms, bg_arena *arena)
{
    const bg_build *base = &arms->builds[BG_BASE];
    BG_EACH(const bg_stock, product, base->slot.inventory.files) {
        if (!product->built || bg_is_bookkeeping(product->path))
            continue;
        /* The project may have moved since the base. */
        const char *inside =
            bg_path_within(bg_path(arena, base->slot.tree, product->path), base->root);
        const char *ours = inside ? bg_path(arena, arms->builds[BG_HEAD].root, inside)
                                  : bg_path(arena, base->checkout.working_tree, product->path);
        struct stat file;
        if (lstat(ours, &file) == 0 && !S_ISDIR(file.st_mode) &&
            bg_changed_at(&file) < arms->last_build->began)
            return product->path;
    }
    return NULL;
}

/* A file such as a local config.mk, which the build names and git ignores. */
static const char *find_local_setting(const bg_arms *arms, const bg_session *session)
{
    const bg_build *head = &arms->builds[BG_HEAD], *base = &arms->builds[BG_BASE];
    bg_arena *arena = session->arena;
    bg_strings named = bg_files_named_by_build(arena, head->suite, head->root), visible = {0};
    bg_error unknown; /* then the file is taken for ignored */
    BG_EACH(const char *, path, named) {
        const char *inside = bg_path_within(*path, head->root);
        if (!inside || bg_exists(bg_path(arena, base->root, inside)) ||
            bg_last_changed(*path) >= arms->last_build->began)
            continue;
        if (!visible.count)
            bg_repo_files(&visible, session->project.repo, NULL, &unknown);
        if (!bg_strings_have(visible, bg_project_tracked_path(&session->project, *path)))
            return inside;
    }
    return NULL;
}

static const char *why_copy(const bg_arms *arms, const bg_session *session)
{
    bg_arena *arena = session->arena;
    const bg_build *head = &arms->builds[BG_HEAD], *base = &arms->builds[BG_BASE];
    const char *exact = find_exact_gate(arms->requests[BG_HEAD].suite);
    if (exact)
        return bg_format(arena, "the length of a path can change %s", exact);
    if (!head->root)
        return "an earlier check needed one";
    const char *stale = find_stale_product(arms, arena);
    if (stale)
        return bg_format(arena, "the working tree has %s from an earlier build", stale);
    const char *local = find_local_setting(arms, session);
    if (local)
        return bg_format(arena, "the build names %s, which git ignores and `link` lacks", local);
    return bg_find_new_failure(arena, head->endings, base->endings)
               ? "a step of its build failed in the working tree"
               : NULL;
}

/* A script goes on after a line that fails, and its status is only that of the last. */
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

/* A head that could stay in the working tree has made anew all that the base's build makes. */
static void note_build_times(bg_arms *arms, bg_arena *arena)
{
    const bg_build *head = &arms->builds[BG_HEAD], *base = &arms->builds[BG_BASE];
    bool is_first_in_place =
        !head->checkout.tree && !arms->why_copied && arms->last_build->began == arms->began;
    if (base->afresh && base->began && head->began && (head->afresh || is_first_in_place))
        BG_PUSH(arena, &arms->notes,
                bg_format(arena, "the base was built in %s, and head in %s", show_time(arena, base),
                          show_time(arena, head)));
}

int bg_finish_head(bg_arms *arms, bg_session *session, bg_error *err)
{
    const char *why = bg_arms_can_copy_head(arms) ? why_copy(arms, session) : NULL;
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
    arms->requests[BG_HEAD].like = &arms->builds[BG_BASE];
    arms->requests[BG_HEAD].since = arms->began;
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

void bg_arms_drop_copy(bg_arms *arms, bg_session *session)
{
    bg_build_release(&arms->builds[BG_HEAD], session);
    arms->builds[BG_HEAD] = arms->in_place;
    arms->requests[BG_HEAD].like = NULL;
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
