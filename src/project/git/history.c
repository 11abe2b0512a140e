/* Walking back along first parents, to the commits that changed a path. */
#include "core/util/map.h"
#include "project/git/internal.h"

/* A snapshot is a commit together with what it has at one path. */
typedef struct {
    git_oid commit, parent; /* The parent is zero for a root commit. */
    bg_tree_entry content;  /* the file or folder at the path; its own `path` is "" */
} snapshot;

static int read_snapshot(snapshot *out, bg_repo *repo, git_oid commit, const char *path,
                         bg_error *err)
{
    bg_arena *scratch = bg_arena_child(repo->arena);
    bg_commit_header header;
    *out = (snapshot){.commit = commit};
    bool failed = bg_read_header(&header, scratch, repo, &commit, err) < 0 ||
                  bg_tree_find(&out->content, scratch, repo, &header.tree, path, err) < 0;
    if (!failed && header.parents.count)
        out->parent = header.parents.items[0];
    out->content.path = "";
    bg_arena_free(scratch);
    return failed ? -1 : 0;
}

static int read_first_snapshot(snapshot *out, bg_repo *repo, const char *commit, const char *path,
                               bg_error *err)
{
    bg_commit_header header;
    if (bg_find_header(&header, repo, commit, err) < 0)
        return -1;
    return read_snapshot(out, repo, header.id, path, err);
}

int bg_repo_last_change(const char **commit, bg_repo *repo, const char *start, const char *path,
                        bg_error *err)
{
    *commit = NULL;
    snapshot at, before;
    if (read_first_snapshot(&at, repo, start, path, err) < 0)
        return -1;
    if (!at.content.mode)
        return 0;
    for (; !git_oid_is_zero(&at.parent); at = before) {
        if (read_snapshot(&before, repo, at.parent, path, err) < 0)
            return bg_fail_within(err, "cannot tell which commit last changed %s", path);
        if (!git_oid_equal(&before.content.id, &at.content.id))
            break;
    }
    *commit = bg_hex(repo->arena, &at.commit);
    return 0;
}

static int add_versions(bg_edit *edit, bg_arena *scratch, bg_repo *repo, bg_tree_entry old,
                        bg_tree_entry new, bg_error *err)
{
    if (git_oid_equal(&old.id, &new.id))
        return 0;
    if (bg_is_file(&new)) {
        if (repo->partial && !git_odb_exists(repo->objects, &new.id))
            return bg_fail_unreadable(repo, &new.id, err);
        BG_PUSH(repo->arena, &edit->files,
                (bg_version){bg_copy(repo->arena, new.path), bg_hex(repo->arena, &new.id),
                             bg_is_file(&old) ? bg_hex(repo->arena, &old.id) : NULL});
        return 0;
    }
    bg_tree_entry_list before = {0}, after = {0};
    if (bg_tree_entries(&before, scratch, repo, old, false, err) < 0 ||
        bg_tree_entries(&after, scratch, repo, new, false, err) < 0)
        return -1;
    bg_map places = {0};
    for (size_t i = 0; i < before.count; i++)
        bg_map_put(scratch, &places, before.items[i].path, i);
    BG_EACH(const bg_tree_entry, entry, after) {
        size_t place = 0;
        bg_tree_entry was =
            bg_map_get(&places, entry->path, &place) ? before.items[place] : (bg_tree_entry){0};
        if (add_versions(edit, scratch, repo, was, *entry, err) < 0)
            return -1;
    }
    return 0;
}

static int add_edit(bg_log *log, bg_repo *repo, const snapshot *before, const snapshot *at,
                    bg_error *err)
{
    bg_arena *scratch = bg_arena_child(repo->arena);
    bg_edit edit = {0};
    bool failed = add_versions(&edit, scratch, repo, before->content, at->content, err) < 0 ||
                  (edit.files.count &&
                   bg_repo_commit(&edit.commit, repo, bg_hex(scratch, &at->commit), err) < 0);
    if (!failed && edit.files.count)
        BG_PUSH(repo->arena, &log->edits, edit);
    bg_arena_free(scratch);
    return failed ? -1 : 0;
}

/* Counts the commits of since..until that lie along until's first parents. */
static int count_range(size_t *out, bg_repo *repo, const char *since, const char *until,
                       bg_error *err)
{
    const char *fork = NULL;
    bg_strings line;
    *out = SIZE_MAX;
    if (since && bg_merge_base(&fork, repo, since, until, err) < 0)
        return -1;
    if (!fork)
        return 0;
    if (bg_repo_first_parents(&line, repo, fork, until, err) < 0)
        return -1;
    *out = line.count;
    return 0;
}

int bg_repo_log(bg_log *out, bg_repo *repo, const char *since, const char *until,
                const char *folder, bg_error *err)
{
    *out = (bg_log){0};
    size_t left = 0;
    snapshot at, before;
    if (count_range(&left, repo, since, until, err) < 0 ||
        read_first_snapshot(&at, repo, until, folder, err) < 0)
        return -1;
    for (; left && !git_oid_is_zero(&at.commit); at = before, left--) {
        before = (snapshot){0};
        bool has_parent = !git_oid_is_zero(&at.parent);
        if (has_parent && bg_shallow_clone_lacks(repo, &at.parent))
            out->cut_off = bg_format(repo->arena, "this shallow clone has no history before %s; %s",
                                     bg_short_commit(repo->arena, bg_hex(repo->arena, &at.commit)),
                                     bg_advise_fetch(repo, "--unshallow", ""));
        else if (has_parent && read_snapshot(&before, repo, at.parent, folder, err) < 0)
            return -1;
        if (add_edit(out, repo, &before, &at, err) < 0)
            return -1;
    }
    return 0;
}
