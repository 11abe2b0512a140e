#include "check/arms/checkout.h"

#include "check/arms/links.h"
#include "check/cache/copy.h"
#include "check/cache/privacy.h"
#include "core/util/file.h"
#include "project/tree.h"
#include "runner/activity.h"

/* Whether the working tree has files in a folder, given by its path in the repository. */
static bool head_has(const bg_session *session, const char *path)
{
    const char *place = bg_path(session->arena, bg_repo_root(session->project.repo), path);
    return bg_names_in(session->arena, place).count > 0;
}

static uint64_t digest_of(const bg_slot *slot, const char *path)
{
    return bg_digest_file(bg_path(slot->arena, slot->tree, path), SIZE_MAX);
}

static int run_filters(const bg_unfetched_path *gap, bg_session *session, bg_slot *slot,
                       bg_error *err)
{
    uint64_t *stored = BG_NEW(slot->arena, uint64_t, gap->filtered.count);
    for (size_t i = 0; i < gap->filtered.count; i++)
        stored[i] = digest_of(slot, gap->filtered.items[i]);
    bg_job job = {
        .argv = gap->command, .environment = session->host.environment, .folder = slot->tree};
    bg_execution git;
    if (bg_remove_within(slot->arena, gap->filtered, slot->tree, err) < 0 ||
        bg_launch_once(&git, session->arena, &session->host, &job, err) < 0)
        return -1;
    for (size_t i = 0; i < gap->filtered.count; i++)
        if (digest_of(slot, gap->filtered.items[i]) != stored[i])
            bg_slot_remember(slot, BG_DECRYPTED, gap->filtered.items[i]);
    if (git.failure)
        return bg_fail(err, "%s, but git %s; mend the filter%s%s", gap->problem, git.failure,
                       git.tail ? "\n" : "", git.tail ? git.tail : "");
    return 0;
}

static int close_gap(bg_slot *slot, bg_session *session, const bg_unfetched_path *gap,
                     bg_strings links, bg_error *err)
{
    if (gap->command.count)
        return run_filters(gap, session, slot, err);
    if (bg_is_linked(links, gap->path))
        return bg_remove(bg_path(slot->arena, slot->tree, gap->path), err);
    if (!gap->lfs && head_has(session, gap->path))
        return bg_fail(err, "%s", gap->problem);
    bg_slot_remember(slot, "gap", bg_format(slot->arena, "%c%s", gap->lfs ? 'L' : 'S', gap->path));
    bg_slot_remember(slot, "problem", gap->problem);
    return 0;
}

typedef struct {
    bg_slot *slot;
    bg_session *session;
    const char *commit;
    bg_strings links;
} checkout_request;

static int fill(bg_strings *manifest, bg_arena *arena, void *context, bg_error *err)
{
    const checkout_request *o = context;
    bg_slot *slot = o->slot;
    bg_project *project = &o->session->project;
    o->session->host.tick = NULL; /* This runs in a child, and the parent shows progress. */
    bg_unfetched_paths gaps = {0};
    if (bg_slot_clear(slot, err) < 0 ||
        bg_repo_checkout(&gaps, project->repo, o->commit, slot->tree, err) < 0)
        return -1;
    const char *prefix = bg_tree_path(project, o->commit, project->root);
    bg_strings linked = {0};
    BG_EACH(const char *, link, o->links)
        BG_PUSH(arena, &linked, bg_path(arena, prefix, *link));
    BG_EACH(const bg_unfetched_path, gap, gaps)
        if (close_gap(slot, o->session, gap, linked, err) < 0)
            return -1;
    *manifest = slot->manifest;
    return 0;
}

int bg_check_out(bg_slot *slot, bg_session *session, const char *commit, bg_strings links,
                 bg_error *err)
{
    bg_forked_task chore = {fill, .context = &(checkout_request){slot, session, commit, links}};
    slot->finished = false;
    slot->inventory = (bg_inventory){0};
    return bg_host_run_forked(&slot->manifest, slot->arena, &session->host, chore, err);
}

bg_unfetched_paths bg_checkout_gaps(const bg_slot *slot)
{
    bg_strings paths = bg_slot_recall(slot, "gap"), problems = bg_slot_recall(slot, "problem");
    bg_unfetched_paths gaps = {0};
    for (size_t i = 0; i < paths.count && i < problems.count; i++)
        BG_PUSH(slot->arena, &gaps,
                (bg_unfetched_path){.path = paths.items[i] + 1,
                                    .problem = problems.items[i],
                                    .lfs = *paths.items[i] == 'L'});
    return gaps;
}

bool bg_checkout_is_outdated(const bg_slot *slot, const bg_session *session)
{
    bg_unfetched_paths gaps = bg_checkout_gaps(slot);
    BG_EACH(const bg_unfetched_path, gap, gaps)
        if (!gap->lfs && head_has(session, gap->path))
            return true;
    return false;
}
