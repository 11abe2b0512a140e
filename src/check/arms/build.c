#include "check/arms/build.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "check/arms/checkout.h"
#include "check/arms/crates.h"
#include "check/arms/reuse.h"
#include "check/cache/copy.h"
#include "check/cache/privacy.h"
#include "core/util/file.h"
#include "project/tree.h"
#include "runner/failures.h"

#define FOOTPRINT "footprint"

/* The state of one build in the cache. */
typedef struct {
    bg_build *out;
    bg_session *session;
    const bg_build_request *request;
    const char *root, *links_stamp;
    bg_error *err;
} builder;

/* A command's arguments may be private, so the manifest gets only their digest. */
static void remember_endings(bg_slot *slot, bg_child_exits endings)
{
    BG_EACH(const bg_child_exit, each, endings)
        bg_slot_remember(
            slot, "ending",
            bg_format(slot->arena, "%d/%" PRIx64 "/%s", each->status, each->digest, each->program));
}

static bg_child_exits recall_endings(bg_arena *arena, const bg_slot *slot)
{
    bg_strings lines = bg_slot_recall(slot, "ending");
    bg_child_exits endings = {0};
    BG_EACH(const char *, line, lines) {
        char *program = bg_copy(arena, *line);
        const char *status = strsep(&program, "/"), *digest = strsep(&program, "/");
        if (program)
            BG_PUSH(arena, &endings,
                    (bg_child_exit){program, program, (int)strtol(status, NULL, 10),
                                    strtoull(digest, NULL, 16)});
    }
    return endings;
}

/* Whether the slot's build is still valid. It fills in *changed as bg_slot_restore() does. */
static bool is_reusable(bg_strings *changed, const builder *b)
{
    bg_slot *slot = &b->out->slot;
    return slot->finished && !bg_fetched_before(b->out, b->request->fetched_since) &&
           bg_slot_restore(changed, slot, b->out->checkout.working_tree, &b->session->host) &&
           bg_strings_have(bg_slot_recall(slot, "links"), b->links_stamp) &&
           !bg_checkout_is_outdated(slot, b->session) &&
           bg_footprint_recall(&b->out->footprint, b->session->arena, slot, FOOTPRINT,
                               &b->session->host);
}

static int run_build(const builder *b)
{
    bg_build *out = b->out;
    if (bg_run_build_command(out, b->session, b->root, true, b->err) < 0)
        return -1;
    out->wrote_through_links =
        !bg_equal(b->links_stamp, bg_links_stamp(out->links, b->session->arena));
    return 0;
}

typedef struct {
    const builder *b;
    bg_strings paths;
} copy_request;

static int copy_files(bg_strings *nothing, bg_arena *arena, void *context, bg_error *err)
{
    (void)nothing;
    const copy_request *c = context;
    const bg_checkout *checkout = &c->b->out->checkout;
    return bg_copy_changes(arena, c->paths, checkout->working_tree, checkout->tree, err);
}

/* A copy of the working tree is a checkout of HEAD in which the edited files are replaced. */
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
    bg_forked_task chore = {copy_files, .context = &(copy_request){b, paths}};
    return bg_host_run_forked(&(bg_strings){0}, slot->arena, &b->session->host, chore, b->err);
}

static int find_edits(bg_strings *out, const builder *b)
{
    bg_strings all;
    *out = (bg_strings){0};
    if (bg_list_edits(&all, b->out->slot.arena, b->request->working_tree, b->session->project.repo,
                      &b->request->other->slot, b->err) < 0)
        return -1;
    BG_EACH(const char *, path, all) {
        const char *place = bg_path(b->out->slot.arena, b->out->checkout.working_tree, *path);
        /* In a linked folder, each arm keeps the files that it tracks. */
        if (!bg_is_linked(b->out->links.paths, bg_path_within(place, b->out->links.working_tree)) ||
            bg_inventory_find(&b->request->other->slot.inventory, *path))
            BG_PUSH(b->out->slot.arena, out, *path);
    }
    return 0;
}

static int finish(const builder *b)
{
    bg_slot *slot = &b->out->slot;
    const bg_host *host = &b->session->host;
    if (bg_slot_take_inventory(slot, host, b->err) < 0 ||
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

/* A lock file taken from the working tree joins the footprint, so editing it causes a rebuild. */
static int build_with_crates(const builder *b)
{
    bg_arena *arena = b->session->arena;
    const bg_build *other = b->request->other;
    bg_strings locks = {0};
    bg_forked_task chore = {copy_crates, .context = (builder *)b};
    if ((other && other->root && b->out->suite->build.text &&
         bg_host_run_forked(&locks, arena, &b->session->host, chore, b->err) < 0) ||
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

    bg_unfetched_paths gaps = bg_checkout_gaps(slot);
    if (out->failure && gaps.count)
        out->failure = bg_format(arena, "%s (%s)", out->failure, gaps.items->problem);
    if (out->failure)
        return 0;
    bg_slot_remember(slot, "commit", commit);
    bg_slot_remember(slot, "links", b->links_stamp);
    remember_endings(slot, out->endings);
    return finish(b);
}

/* Lists the files in which a copy differs from the working tree. Fails if its commit is gone. */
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

/* Builds incrementally. The footprint becomes all that either build has used. */
static int build_incrementally(bool *is_sound, const builder *b, const bg_changes *changes)
{
    bg_build *out = b->out;
    bg_child_exits clean = out->endings;
    bg_footprint earlier = out->footprint;
    if (run_build(b) < 0)
        return -1;
    *is_sound = !out->failure && !bg_find_new_failure(b->session->arena, out->endings, clean) &&
                bg_rebuild_read_changes(changes, &earlier, &out->footprint, out->slot.tree);
    bg_footprint_add(&earlier, b->session->arena, out->footprint.table.uses);
    out->footprint = earlier;
    out->endings = clean;
    return 0;
}

/* Updates head's copy, and keeps its products only if a clean build would give the same. */
static int update_copy(const builder *b, bg_strings files)
{
    bg_build *out = b->out;
    bg_strings outdated;
    bg_forked_task chore = {find_outdated, .context = (builder *)b};
    if (bg_host_run_forked(&outdated, out->slot.arena, &b->session->host, chore, b->err) < 0)
        return build_afresh(b);
    BG_EACH(const char *, path, outdated)
        BG_PUSH(out->slot.arena, &files, *path);
    if (!files.count)
        return 0;
    bg_changes changes = bg_changes_between(out->slot.arena, files, &out->slot.inventory,
                                            out->checkout.working_tree);
    bg_build_need need = bg_need_after(&changes, &out->footprint, out->slot.tree);
    if (need == BG_BUILD_CLEAN)
        return build_afresh(b);

    bool is_sound = true;
    out->slot.finished = false;
    if (copy_changes(b, files) < 0 ||
        (need == BG_BUILD_INCREMENTAL && build_incrementally(&is_sound, b, &changes) < 0))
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
        return bg_run_build_command(out, session, session->project.root, request->working_tree,
                                    err);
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
        bg_forked_task chore = {trim, &build->cache, .cleans_up = true};
        bg_error ignored; /* The next check trims what this one had no time for. */
        bg_host_run_forked(&(bg_strings){0}, session->arena, &session->host, chore, &ignored);
    }
    *build = (bg_build){0};
}

int bg_build_working_tree(bg_session *session, const bg_suite_source *suite, bg_error *err)
{
    bg_build build;
    bg_build_request request = {.suite = suite->file, .role = suite->name};
    if (bg_build_arm(&build, session, &request, err) < 0)
        return -1;
    const char *role = bg_format(session->arena, "the suite %s", suite->name);
    return build.failure ? bg_build_error(&build, role, "Mend the build, and try again.", err) : 0;
}
