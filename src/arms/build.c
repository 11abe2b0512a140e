#include "arms/build.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "arms/changes.h"
#include "arms/checkout.h"
#include "arms/variables.h"
#include "cache/copy.h"
#include "cache/privacy.h"
#include "os/files.h"
#include "project/tree.h"
#include "runner/failures.h"
#include "util/file.h"

/* A build in the cache. */
typedef struct {
    bg_build *out;
    bg_session *session;
    const bg_build_request *request;
    const char *root, *links_stamp;
    bg_error *err;
} builder;

static int launch_build(bg_execution *outcome, bg_observation *seen, const bg_build *build,
                        bg_session *session, const char *root, bg_error *err)
{
    bg_job job = bg_suite_job(session, build->suite, &build->suite->build, root);
    job.environment = bg_environment_apart(session->arena, job.environment, build->checkout);
    job.observation = seen;
    return bg_launch_once(outcome, session->arena, &session->host, &job, err);
}

static int run_build_command(bg_build *build, bg_session *session, const char *root, bg_error *err)
{
    bg_arena *arena = session->arena;
    const char *command = build->suite->build.text;
    build->root = root;
    build->failure = NULL;
    if (!command)
        return 0;

    bg_execution outcome;
    bg_observation shells;
    build->began = bg_next_file_time();
    /* Another commit's build that is killed, say for want of memory, gets a second try. */
    for (int tries = build->checkout.tree ? 2 : 1; tries > 0; tries--) {
        shells = (bg_observation){.call_limit = 1};
        if (launch_build(&outcome, &shells, build, session, root, err) < 0)
            return -1;
        if (!bg_was_killed(outcome.status))
            break;
    }
    build->ended = bg_next_file_time();
    build->output = outcome.tail;
    build->endings = bg_endings_within(arena, shells.endings, root);
    if (outcome.failure) {
        build->failure = bg_format(arena, "`%s` %s", command, outcome.failure);
        build->root = NULL;
    }
    bool any_failed = outcome.failure;
    BG_EACH(const bg_ending, ending, shells.endings)
        any_failed |= ending->status != 0;
    return any_failed ? bg_check_space(root, outcome.tail, err) : 0;
}

int bg_build_again(const bg_build *build, bg_session *session, bg_error *err)
{
    bg_execution outcome;
    return build->suite->build.text ? launch_build(&outcome, NULL, build, session, build->root, err)
                                    : 0;
}

/* A command's words may be private, so only their digest is kept. */
static void remember_endings(bg_slot *slot, bg_endings endings)
{
    BG_EACH(const bg_ending, each, endings)
        bg_slot_remember(
            slot, "ending",
            bg_format(slot->arena, "%d/%" PRIx64 "/%s", each->status, each->digest, each->program));
}

static bg_endings recall_endings(bg_arena *arena, const bg_slot *slot)
{
    bg_strings lines = bg_slot_recall(slot, "ending");
    bg_endings endings = {0};
    BG_EACH(const char *, line, lines) {
        char *program = bg_copy(arena, *line);
        const char *status = strsep(&program, "/"), *digest = strsep(&program, "/");
        if (program)
            BG_PUSH(arena, &endings,
                    (bg_ending){program, program, (int)strtol(status, NULL, 10),
                                strtoull(digest, NULL, 16)});
    }
    return endings;
}

static const char *variables_stamp(const builder *b)
{
    return bg_variables_stamp(b->session->arena, b->session->host.environment, b->out->suite,
                              b->root);
}

/* Fills in *changed as bg_slot_restore() does. */
static bool is_reusable(bg_strings *changed, const builder *b)
{
    bg_slot *slot = &b->out->slot;
    return slot->finished &&
           bg_slot_restore(changed, slot, b->out->checkout.working_tree, &b->session->host) &&
           bg_strings_have(bg_slot_recall(slot, "links"), b->links_stamp) &&
           bg_strings_have(bg_slot_recall(slot, "variables"), variables_stamp(b)) &&
           !bg_checkout_is_outdated(slot, b->session);
}

static int run_build(const builder *b)
{
    bg_build *out = b->out;
    if (run_build_command(out, b->session, b->root, b->err) < 0)
        return -1;
    out->wrote_through_links =
        !bg_equal(b->links_stamp, bg_links_stamp(out->links, b->session->arena));
    return 0;
}

typedef struct {
    const builder *b;
    bg_strings paths;
} copying;

static int copy_files(bg_strings *nothing, bg_arena *arena, void *context, bg_error *err)
{
    (void)nothing;
    const copying *c = context;
    const bg_checkout *checkout = &c->b->out->checkout;
    return bg_copy_changes(arena, c->paths, checkout->working_tree, checkout->tree, err);
}

/*
 * A copy of the working tree is a commit's checkout, in which the files that differ are replaced.
 */
static int copy_changes(const builder *b, bg_strings paths)
{
    bg_slot *slot = &b->out->slot;
    bg_strings known = bg_slot_recall(slot, BG_COPIED);
    BG_EACH(const char *, path, paths) {
        if (bg_strings_have(known, *path))
            continue;
        bg_slot_remember(slot, BG_COPIED, *path);
        if (!bg_exists(bg_path(slot->arena, slot->tree, *path)))
            bg_slot_remember(slot, BG_UNTRACKED, *path);
    }
    bg_chore chore = {copy_files, .context = &(copying){b, paths}};
    return bg_host_do(&(bg_strings){0}, slot->arena, &b->session->host, chore, b->err);
}

static bool is_linked(const builder *b, const char *path)
{
    const char *place = bg_path(b->out->slot.arena, b->out->checkout.working_tree, path);
    const char *inside = bg_path_within(place, b->out->links.working_tree);
    const bg_stock *theirs = bg_inventory_find(&b->request->like->slot.inventory, path);
    BG_EACH(const char *, link, b->out->links.paths)
        if (inside && bg_path_within(inside, *link) && !theirs)
            return true;
    return false;
}

static bool is_from_this_check(const builder *b, const char *path)
{
    bg_arena *arena = b->out->slot.arena;
    return b->request->since && !bg_exists(bg_path(arena, b->out->slot.tree, path)) &&
           bg_last_changed(bg_path(arena, b->out->checkout.working_tree, path)) >=
               b->request->since;
}

static int find_changes(bg_strings *out, const builder *b, const char *commit)
{
    bg_strings all;
    *out = (bg_strings){0};
    if (bg_working_changes(&all, b->out->slot.arena, b->session->project.repo, commit,
                           &b->request->like->slot, b->err) < 0)
        return -1;
    BG_EACH(const char *, path, all)
        if (!is_linked(b, *path) && !is_from_this_check(b, *path))
            BG_PUSH(b->out->slot.arena, out, *path);
    return 0;
}

static int finish(const builder *b)
{
    bg_slot *slot = &b->out->slot;
    return bg_slot_take_stock(slot, &b->session->host, b->err) < 0 ? -1
                                                                   : bg_slot_finish(slot, b->err);
}

static int build_afresh(const builder *b)
{
    bg_build *out = b->out;
    bg_slot *slot = &out->slot;
    bg_arena *arena = b->session->arena;
    const char *own = b->request->commit;
    const char *commit = own ? own : bg_repo_head(b->session->project.repo);
    bg_strings changes;
    if (bg_check_out(slot, b->session, commit, out->links.paths, b->err) < 0 ||
        (!own && (find_changes(&changes, b, commit) < 0 || copy_changes(b, changes) < 0)) ||
        bg_folder_make(arena, b->root, b->err) < 0 ||
        bg_links_make(out->links, arena, b->root, b->err) < 0)
        return -1;
    slot->inventory = bg_take_inventory(slot->arena, slot->tree, NULL);
    BG_EACH(const char *, link, out->links.paths)
        bg_slot_remember(slot, BG_UNTRACKED,
                         bg_path_within(bg_path(arena, b->root, *link), slot->tree));
    out->afresh = true;
    if (run_build(b) < 0)
        return -1;

    bg_gaps gaps = bg_checkout_gaps(slot);
    if (out->failure && gaps.count)
        out->failure = bg_format(arena, "%s (%s)", out->failure, gaps.items->problem);
    if (out->failure)
        return 0;
    bg_slot_remember(slot, "commit", commit);
    bg_slot_remember(slot, "links", b->links_stamp);
    bg_slot_remember(slot, "variables", variables_stamp(b));
    remember_endings(slot, out->endings);
    return finish(b);
}

/* The other files in which a copy is behind the working tree. Fails if its commit is gone. */
static int find_outdated(bg_strings *out, bg_arena *arena, void *context, bg_error *err)
{
    builder own = *(const builder *)context, *b = &own;
    own.err = err;
    const bg_slot *slot = &b->out->slot;
    bg_repo *repo = b->session->project.repo;
    const char *commit = bg_join(arena, bg_slot_recall(slot, "commit"), "");
    bg_strings candidates[] = {bg_slot_recall(slot, BG_COPIED), {0}, {0}};
    if (find_changes(&candidates[1], b, commit) < 0 ||
        bg_repo_changes(&candidates[2], repo, commit, bg_repo_head(repo), err) < 0)
        return -1;
    for (size_t i = 0; i < BG_COUNT(candidates); i++)
        BG_EACH(const char *, path, candidates[i])
            if (!bg_same_content(arena, bg_path(arena, bg_repo_root(repo), *path),
                                 bg_path(arena, slot->tree, *path)))
                BG_PUSH(arena, out, *path);
    return 0;
}

/* The suite's say in the build is part of the key. */
static bool is_ours(const builder *b, const char *path)
{
    const bg_project *project = &b->session->project;
    const char *place = bg_path(b->out->slot.arena, b->out->checkout.working_tree, path);
    return bg_path_within(place, project->baselines) ||
           (bg_path_within(place, project->suites) && bg_ends_with(path, ".yaml"));
}

static bg_build_need need_after(const builder *b, bg_strings changes)
{
    const bg_slot *slot = &b->out->slot;
    bg_build_need most = BG_NEEDS_NO_MORE;
    BG_EACH(const char *, path, changes) {
        if (!b->out->suite->build.text || is_ours(b, *path))
            continue;
        bg_build_need need =
            bg_need_after_change(slot->arena, slot, b->out->checkout.working_tree, *path);
        most = need < most ? need : most;
    }
    return most;
}

static bool made_anything(const bg_slot *slot)
{
    BG_EACH(const bg_stock, file, slot->inventory.files)
        if (file->built && !bg_is_bookkeeping(file->path) &&
            !bg_is_untouched(slot->arena, &slot->inventory, slot->tree, file->path))
            return true;
    return false;
}

/* Builds on what the copy has, where that can be trusted to give what a clean build would. */
static int update_copy(const builder *b, bg_strings changes)
{
    bg_build *out = b->out;
    bg_strings outdated;
    bg_chore chore = {find_outdated, .context = (builder *)b};
    if (bg_host_do(&outdated, out->slot.arena, &b->session->host, chore, b->err) < 0)
        return build_afresh(b);
    BG_EACH(const char *, path, outdated)
        BG_PUSH(out->slot.arena, &changes, *path);
    if (!changes.count)
        return 0;
    bg_build_need need = need_after(b, changes);
    if (need == BG_NEEDS_CLEAN_BUILD)
        return build_afresh(b);

    bg_endings clean = out->endings;
    out->slot.finished = false;
    if (copy_changes(b, changes) < 0 || run_build(b) < 0)
        return -1;
    if (out->failure || bg_find_new_failure(b->session->arena, out->endings, clean) ||
        (need == BG_NEEDS_PROOF && !made_anything(&out->slot)))
        return build_afresh(b);
    out->endings = clean;
    return finish(b);
}

static int open_cache(uint64_t *key, bg_build *out, bg_session *session,
                      const bg_build_request *request, bg_error *err)
{
    bg_arena *arena = session->arena;
    const bg_settings *settings = &session->settings;
    const bg_project *project = &session->project;
    bg_commit commit = {.tree = bg_repo_root(project->repo)};
    if (bg_links_gather(&out->links, arena, project->root, request->suite, request->head, err) <
            0 ||
        (request->commit && bg_repo_commit(&commit, project->repo, request->commit, err) < 0) ||
        bg_toolchain_hash(key, session, request->platform, request->suite, err) < 0)
        return -1;
    const char *parts[] = {
        commit.tree,
        bg_repo_filters(project->repo),
        bg_tree_path(project, request->commit, project->root),
        request->suite->build.text,
        bg_join(arena, request->suite->env, "\n"),
        bg_join(arena, out->links.paths, "\n"),
    };
    for (size_t i = 0; i < BG_COUNT(parts); i++)
        *key = bg_hash(*key, parts[i]);
    return bg_cache_open(&out->cache, arena, settings->cache, settings->cache_size, err);
}

int bg_has_copy(bool *out, bg_session *session, const bg_build_request *request, bg_error *err)
{
    bg_build build = {0};
    uint64_t key;
    if (open_cache(&key, &build, session, request, err) < 0)
        return -1;
    *out = bg_cache_has(&build.cache, session->arena, key);
    return 0;
}

static int build_in_cache(bg_build *out, bg_session *session, const bg_build_request *request,
                          bg_error *err)
{
    bg_arena *arena = session->arena;
    const bg_project *project = &session->project;
    uint64_t key;
    if (open_cache(&key, out, session, request, err) < 0 ||
        bg_cache_take(&out->slot, arena, &out->cache, key, err) < 0)
        return -1;

    out->checkout = (bg_checkout){out->slot.tree, bg_repo_root(project->repo)};
    const char *root =
        bg_path(arena, out->slot.tree, bg_tree_path(project, request->commit, project->root));
    const builder b = {out, session, request, root, bg_links_stamp(out->links, arena), err};
    bg_strings changed = {0};
    if (!is_reusable(&changed, &b))
        return build_afresh(&b);
    out->root = root;
    out->endings = recall_endings(arena, &out->slot);
    return request->commit ? 0 : update_copy(&b, changed);
}

int bg_build_arm(bg_build *out, bg_session *session, const bg_build_request *request, bg_error *err)
{
    *out = (bg_build){.suite = request->suite};
    bg_progress(session, "building %s", request->role);
    if (!request->commit && !request->like)
        return run_build_command(out, session, session->project.root, err);
    if (build_in_cache(out, session, request, err) == 0)
        return 0;
    out->root = NULL;
    return -1;
}

bg_arm_benchmark bg_build_benchmark(const bg_build *build, const bg_benchmark *benchmark)
{
    if (!build->root)
        return (bg_arm_benchmark){0};
    const bg_benchmark *own = bg_suite_find(build->suite, benchmark->name);
    return (bg_arm_benchmark){
        .benchmark = own ? own : benchmark, .root = build->root, .checkout = build->checkout};
}

static int trim(bg_strings *nothing, bg_arena *arena, void *cache, bg_error *err)
{
    (void)nothing, (void)err;
    bg_cache_trim(cache, arena);
    return 0;
}

void bg_build_release(bg_build *build, bg_session *session)
{
    if (build->slot.folder) {
        bg_slot_clean_out(&build->slot);
        bg_slot_release(&build->slot);
        bg_chore chore = {trim, &build->cache, .cleans_up = true};
        bg_error ignored; /* The next check trims what this one had no time for. */
        bg_host_do(&(bg_strings){0}, session->arena, &session->host, chore, &ignored);
    }
    *build = (bg_build){0};
}

int bg_build_error(const bg_build *build, const char *role, const char *advice, bg_error *err)
{
    enum { QUOTED = 3000 }; /* what fits in an error; the end says most */
    const char *output = build->output ? build->output : "";
    size_t size = strlen(output);
    return bg_fail(err, "%s does not build: %s. %s%s%s", role, build->failure, advice,
                   size ? "\n" : "", size > QUOTED ? output + size - QUOTED : output);
}

int bg_build_working_tree(bg_session *session, const bg_source *suite, bg_error *err)
{
    bg_build build;
    bg_build_request request = {.suite = suite->file, .role = suite->name};
    if (bg_build_arm(&build, session, &request, err) < 0)
        return -1;
    const char *role = bg_format(session->arena, "the suite %s", suite->name);
    return build.failure ? bg_build_error(&build, role, "Mend the build, and try again.", err) : 0;
}
