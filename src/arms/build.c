#include "arms/build.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "arms/checkout.h"
#include "arms/crates.h"
#include "arms/reuse.h"
#include "cache/copy.h"
#include "cache/privacy.h"
#include "os/files.h"
#include "project/tree.h"
#include "runner/failures.h"
#include "util/file.h"

#define FOOTPRINT "footprint"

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

/* A server on this machine may read the tree for a build. One elsewhere only gets what is read. */
static const char *doubt_about(const bg_observation *seen)
{
    const char *doubt = bg_why_unsure(seen);
    return doubt ? doubt : seen->asks_locally ? "it talks to a server on this machine" : NULL;
}

/* Without `in_full`, only its shells are observed. */
static int run_build_command(bg_build *build, bg_session *session, const char *root, bool in_full,
                             bg_error *err)
{
    bg_arena *arena = session->arena;
    const char *command = build->suite->build.text;
    build->root = root;
    build->failure = NULL;
    if (!command)
        return 0;

    bg_execution outcome;
    bg_observation seen;
    build->began = bg_next_file_time();
    /* Another commit's build that is killed, say for want of memory, gets a second try. */
    for (int tries = build->checkout.tree ? 2 : 1; tries > 0; tries--) {
        seen =
            (bg_observation){.call_limit = in_full ? SIZE_MAX / 2 : 1, .tools = bg_exact_tools()};
        if (launch_build(&outcome, &seen, build, session, root, err) < 0)
            return -1;
        if (!bg_was_killed(outcome.status))
            break;
    }
    build->ended = bg_next_file_time();
    build->output = outcome.tail;
    build->footprint = (bg_footprint){.doubt = doubt_about(&seen)};
    bg_footprint_add(&build->footprint, arena, seen.uses);
    if (build->slot.folder && bg_why_unsure(&seen))
        bg_slot_remember(&build->slot, BG_UNPROVEN, bg_why_unsure(&seen));
    build->endings = bg_endings_within(arena, seen.endings, root);
    if (outcome.failure) {
        build->failure = bg_format(arena, "`%s` %s", command, outcome.failure);
        build->root = NULL;
    }
    bool any_failed = outcome.failure;
    BG_EACH(const bg_ending, ending, seen.endings)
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

/* Fills in *changed as bg_slot_restore() does. */
static bool is_reusable(bg_strings *changed, const builder *b)
{
    bg_slot *slot = &b->out->slot;
    return slot->finished &&
           bg_slot_restore(changed, slot, b->out->checkout.working_tree, &b->session->host) &&
           bg_strings_have(bg_slot_recall(slot, "links"), b->links_stamp) &&
           !bg_checkout_is_outdated(slot, b->session) &&
           bg_footprint_recall(&b->out->footprint, b->session->arena, slot, FOOTPRINT,
                               &b->session->host);
}

static int run_build(const builder *b)
{
    bg_build *out = b->out;
    if (run_build_command(out, b->session, b->root, true, b->err) < 0)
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
    const bg_stock *theirs = bg_inventory_find(&b->request->other->slot.inventory, path);
    BG_EACH(const char *, link, b->out->links.paths)
        if (inside && bg_path_within(inside, *link) && !theirs)
            return true;
    return false;
}

static int find_edits(bg_strings *out, const builder *b)
{
    bg_strings all;
    *out = (bg_strings){0};
    if (bg_list_edits(&all, b->out->slot.arena, b->request->working_tree, b->session->project.repo,
                      &b->request->other->slot, b->err) < 0)
        return -1;
    BG_EACH(const char *, path, all)
        if (!is_linked(b, *path))
            BG_PUSH(b->out->slot.arena, out, *path);
    return 0;
}

static int finish(const builder *b)
{
    bg_slot *slot = &b->out->slot;
    const bg_host *host = &b->session->host;
    if (bg_slot_take_stock(slot, host, b->err) < 0 ||
        bg_footprint_keep(&b->out->footprint, slot, FOOTPRINT, host, b->err) < 0)
        return -1;
    return bg_slot_finish(slot, b->err);
}

static int copy_crates(bg_strings *locks, bg_arena *arena, void *context, bg_error *err)
{
    const builder *b = context;
    const bg_build *other = b->request->other;
    const char *from = other->slot.tree ? other->slot.tree : b->out->checkout.working_tree;
    return bg_copy_crates(locks, arena, &other->footprint, from, b->out->slot.tree, err);
}

/* A lock file from the working tree is an input from outside, like any that the build reads. */
static int build_with_crates(const builder *b)
{
    bg_arena *arena = b->session->arena;
    const bg_build *other = b->request->other;
    bg_strings locks = {0};
    bg_chore chore = {copy_crates, .context = (builder *)b};
    if ((other && other->root && b->out->suite->build.text &&
         bg_host_do(&locks, arena, &b->session->host, chore, b->err) < 0) ||
        run_build(b) < 0)
        return -1;
    BG_EACH(const char *, lock, locks)
        if (!other->slot.tree)
            bg_use_path(&b->out->footprint.table, arena, (bg_lookup){*lock, BG_READ, true, false});
    return 0;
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
        (!own && (find_edits(&changes, b) < 0 || copy_changes(b, changes) < 0)) ||
        bg_folder_make(arena, b->root, b->err) < 0 ||
        bg_links_make(out->links, arena, b->root, b->err) < 0)
        return -1;
    slot->inventory = bg_take_inventory(slot->arena, slot->tree, NULL);
    BG_EACH(const char *, link, out->links.paths)
        bg_slot_remember(slot, BG_UNTRACKED,
                         bg_path_within(bg_path(arena, b->root, *link), slot->tree));
    out->afresh = true;
    out->footprint = (bg_footprint){0};
    if (build_with_crates(b) < 0)
        return -1;

    bg_gaps gaps = bg_checkout_gaps(slot);
    if (out->failure && gaps.count)
        out->failure = bg_format(arena, "%s (%s)", out->failure, gaps.items->problem);
    if (out->failure)
        return 0;
    bg_slot_remember(slot, "commit", commit);
    bg_slot_remember(slot, "links", b->links_stamp);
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
    if (find_edits(&candidates[1], b) < 0 ||
        bg_repo_changes(&candidates[2], repo, commit, bg_repo_head(repo), err) < 0)
        return -1;
    for (size_t i = 0; i < BG_COUNT(candidates); i++)
        BG_EACH(const char *, path, candidates[i])
            if (!bg_same_content(arena, bg_path(arena, bg_repo_root(repo), *path),
                                 bg_path(arena, slot->tree, *path)))
                BG_PUSH(arena, out, *path);
    return 0;
}

/* The footprint of a build on top is what either build has used. */
static int build_on_top(bool *is_sound, const builder *b, const bg_changes *changes)
{
    bg_build *out = b->out;
    bg_endings clean = out->endings;
    bg_footprint earlier = out->footprint;
    if (run_build(b) < 0)
        return -1;
    *is_sound = !out->failure && !bg_find_new_failure(b->session->arena, out->endings, clean) &&
                bg_took_in(changes, &earlier, &out->footprint, out->slot.tree);
    bg_footprint_add(&earlier, b->session->arena, out->footprint.table.uses);
    out->footprint = earlier;
    out->endings = clean;
    return 0;
}

/* Keeps what the copy has, where that is proven to give what a clean build would. */
static int update_copy(const builder *b, bg_strings files)
{
    bg_build *out = b->out;
    bg_strings outdated;
    bg_chore chore = {find_outdated, .context = (builder *)b};
    if (bg_host_do(&outdated, out->slot.arena, &b->session->host, chore, b->err) < 0)
        return build_afresh(b);
    BG_EACH(const char *, path, outdated)
        BG_PUSH(out->slot.arena, &files, *path);
    if (!files.count)
        return 0;
    bg_changes changes = bg_changes_between(out->slot.arena, files, &out->slot.inventory,
                                            out->checkout.working_tree);
    bg_build_need need = bg_need_after(&changes, &out->footprint, out->slot.tree);
    if (need == BG_BUILD_FROM_NOTHING)
        return build_afresh(b);

    bool is_sound = true;
    out->slot.finished = false;
    if (copy_changes(b, files) < 0 ||
        (need == BG_BUILD_ON_TOP && build_on_top(&is_sound, b, &changes) < 0))
        return -1;
    return is_sound ? finish(b) : build_afresh(b);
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
        (request->commit && bg_repo_commit(&commit, project->repo, request->commit, err) < 0))
        return -1;
    *key = bg_environment_hash(session, request->platform, request->suite);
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
    if (!request->commit && !request->is_copy)
        return run_build_command(out, session, session->project.root, request->working_tree, err);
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
