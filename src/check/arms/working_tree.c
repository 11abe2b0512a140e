#include "check/arms/working_tree.h"

#include <inttypes.h>

#include "core/util/file.h"
#include "os/files.h"

static const char *memo_name(const bg_session *session)
{
    return bg_format(session->arena, "leavings-%016" PRIx64,
                     bg_hash(0, bg_repo_root(session->project.repo)));
}

/* The description includes the file's time, so it stops matching once the user edits the file. */
static const char *describe_output(const bg_session *session, const char *path)
{
    const char *place = bg_path(session->arena, bg_repo_root(session->project.repo), path);
    return bg_format(session->arena, "%016" PRIx64,
                     bg_hash((uint64_t)bg_last_changed(place), path));
}

int bg_survey_working_tree(bg_working_tree *tree, bg_session *session, bg_error *err)
{
    bg_arena *arena = session->arena;
    bg_repo *repo = session->project.repo;
    bg_strings changed, committed = {0};
    if (tree->is_surveyed)
        return 0;
    if (bg_repo_changes(&changed, repo, bg_repo_head(repo), NULL, err) < 0 ||
        (changed.count && bg_repo_files(&committed, repo, bg_repo_head(repo), err) < 0))
        return -1;
    bg_map left = {0};
    bg_map_put_all(arena, &left, bg_memo_read(arena, session->settings.cache, memo_name(session)));
    tree->is_surveyed = true;
    bg_map_put_all(arena, &tree->committed, committed);
    BG_EACH(const char *, path, changed) {
        bool is_ours = left.count && bg_map_get(&left, describe_output(session, *path), NULL);
        bg_strings *list = is_ours ? &tree->outputs : &tree->edits;
        BG_PUSH(arena, list, *path);
    }
    return 0;
}

void bg_remember_outputs(const bg_working_tree *tree, const bg_session *session)
{
    bg_map edits = {0};
    bg_map_put_all(session->arena, &edits, tree->edits);
    bg_strings left = {0};
    BG_EACH(const char *, path, tree->outputs)
        if (!bg_map_get(&edits, *path, NULL))
            BG_PUSH(session->arena, &left, describe_output(session, *path));
    if (left.count)
        bg_memo_write(session->arena, session->settings.cache, memo_name(session), left);
}

/* git names a submodule that has changed, or a repository inside this one, as a whole. */
static int add_inner_files(bg_strings *out, bg_arena *arena, const char *root, const char *folder,
                           bg_error *err)
{
    bg_repo *inner;
    bg_strings now = {0}, before = {0};
    if (bg_repo_open(&inner, arena, bg_path(arena, root, folder), err) < 0)
        return -1;
    bool failed =
        inner &&
        (bg_repo_files(&now, inner, NULL, err) < 0 ||
         (bg_repo_head(inner) && bg_repo_files(&before, inner, bg_repo_head(inner), err) < 0));
    bg_repo_close(inner);
    BG_EACH(const char *, name, before)
        if (!bg_exists(bg_path(arena, root, bg_path(arena, folder, *name))))
            BG_PUSH(arena, out, bg_path(arena, folder, *name));
    BG_EACH(const char *, name, now)
        BG_PUSH(arena, out, bg_path(arena, folder, *name));
    return failed ? -1 : 0;
}

static bool is_a_product(bg_arena *arena, const bg_slot *other, const char *path)
{
    const bg_inventory_entry *theirs = bg_inventory_find(&other->inventory, path);
    return bg_is_bookkeeping(path) ||
           (theirs ? theirs->built : other->tree && bg_exists(bg_path(arena, other->tree, path)));
}

int bg_list_edits(bg_strings *out, bg_arena *arena, const bg_working_tree *tree, bg_repo *repo,
                  const bg_slot *other, bg_error *err)
{
    *out = (bg_strings){0};
    bg_strings all = {tree->edits.items, tree->edits.count, 0};
    const char *root = bg_repo_root(repo);
    for (size_t i = 0; i < all.count; i++) {
        const char *path = all.items[i], *place = bg_path(arena, root, path);
        if (!*bg_link_target(arena, place) && bg_exists(bg_path(arena, place, ".git"))) {
            if (add_inner_files(&all, arena, root, path, err) < 0)
                return -1;
        } else if (bg_map_get(&tree->committed, path, NULL) || !is_a_product(arena, other, path)) {
            BG_PUSH(arena, out, path);
        }
    }
    return 0;
}

bool bg_is_installed(bg_arena *arena, const char *top, const char *path)
{
    for (; bg_path_within(path, top) && !bg_equal(path, top); path = bg_path_folder(arena, path))
        if (bg_ends_with(path, "/node_modules") || bg_exists(bg_path(arena, path, "pyvenv.cfg")) ||
            bg_exists(bg_path(arena, path, "conda-meta")))
            return true;
    return false;
}
