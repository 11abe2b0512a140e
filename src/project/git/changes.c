/*
 * Finds what differs between commits and the working tree. libgit2's status says what the working
 * tree holds. Each side then becomes a sorted list of entries, and the lists are compared.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/util/file.h"
#include "core/util/map.h"
#include "os/files.h"
#include "project/git/internal.h"

/* A scan lists the working tree. An entry whose content is unknown gets the id zero. */
typedef struct {
    bg_repo *repo;
    bg_arena *arena;
    bool with_untracked;
    git_index *index;
    bg_map sparse; /* the paths that a sparse checkout may leave out */
    bg_tree_entry_list *found;
} tree_scan;

static int differences(bg_strings *out, bg_repo *repo, const char *from, const char *to,
                       bool with_untracked, bg_error *err);

static bool is_untouched(const git_index_entry *file, const char *absolute)
{
    return bg_last_changed(absolute) ==
           (int64_t)file->ctime.seconds * 1000000000 + file->ctime.nanoseconds;
}

/*
 * A build uses edits that a status may be told to overlook: those of files marked assume-unchanged
 * or skip-worktree, and with core.trustCtime off, those that keep a file's time. This clears the
 * marks, and gives each touched file a wrong size. The status then reports it without opening it,
 * which would fail the whole status for one unreadable file. Only the index in memory changes.
 */
static int unhide_files(tree_scan *scan)
{
    int code = 0;
    for (size_t i = 0; code == 0 && i < git_index_entrycount(scan->index); i++) {
        git_index_entry file = *git_index_get_byindex(scan->index, i);
        bool is_sparse = file.flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE;
        if (is_sparse)
            bg_map_put(scan->arena, &scan->sparse, bg_copy(scan->arena, file.path), 0);
        if (S_ISREG(file.mode) &&
            !is_untouched(&file, bg_path(scan->arena, scan->repo->root, file.path)))
            file.file_size = UINT32_MAX;
        else if (!is_sparse && !(file.flags & GIT_INDEX_ENTRY_VALID))
            continue;
        file.flags &= (uint16_t)~GIT_INDEX_ENTRY_VALID;
        file.flags_extended &= (uint16_t)~GIT_INDEX_ENTRY_SKIP_WORKTREE;
        code = git_index_add(scan->index, &file);
    }
    return code;
}

/*
 * libgit2 hashes a file that is as new as the index, but cannot run a filter such as Git LFS, so it
 * finds a filtered file modified. Such a file is unchanged if nothing touched it since git read it.
 */
static bool is_filtered_and_untouched(const tree_scan *scan, const git_diff_file *now,
                                      const char *absolute)
{
    const git_index_entry *file = git_index_get_bypath(scan->index, now->path, 0);
    const char *filter = NULL;
    return file && file->file_size == (uint32_t)now->size &&
           git_attr_get(&filter, scan->repo->git, 0, now->path, "filter") == 0 &&
           git_attr_value(filter) == GIT_ATTR_VALUE_STRING && is_untouched(file, absolute);
}

/*
 * Gives the commit that a submodule has checked out, or zero if it has uncommitted changes. libgit2
 * is not asked, because it obeys submodule.NAME.ignore and cannot read every submodule's index.
 */
static int submodule_state(git_oid *out, const tree_scan *scan, const char *folder, bg_error *err)
{
    bg_repo *module = NULL;
    const char *git_folder = bg_path(scan->arena, folder, ".git");
    if (bg_repo_open_git_folder(&module, scan->arena, git_folder, folder, err) < 0)
        return -1;
    const char *head = bg_repo_head(module);
    bg_strings changes;
    bg_error ignored;
    *out = (git_oid){0};
    if (head && differences(&changes, module, head, NULL, scan->with_untracked, &ignored) == 0 &&
        !changes.count)
        bg_parse_id(out, module, head, strlen(head));
    bg_repo_close(module);
    return 0;
}

static int add_entry(const tree_scan *scan, const git_diff_delta *delta, bg_error *err)
{
    const git_diff_file *staged = &delta->old_file, *now = &delta->new_file;
    /* The path of a nested repository ends in a slash. */
    const char *path =
        bg_copy_bytes(scan->arena, now->path, strlen(now->path) - bg_ends_with(now->path, "/"));
    const char *absolute = bg_path(scan->arena, scan->repo->root, path);
    bg_tree_entry entry = {path, staged->id, staged->mode};
    if (!now->mode) {
        if (!bg_map_get(&scan->sparse, path, NULL) || bg_last_changed(absolute))
            return 0;
    } else if (delta->status == GIT_DELTA_UNTRACKED) {
        entry = (bg_tree_entry){.path = path, .mode = now->mode};
    } else if (now->mode == GIT_FILEMODE_COMMIT) {
        if (bg_exists(bg_path(scan->arena, absolute, ".git")) &&
            submodule_state(&entry.id, scan, absolute, err) < 0)
            return -1;
    } else if (delta->status != GIT_DELTA_UNMODIFIED &&
               !is_filtered_and_untouched(scan, now, absolute)) {
        /* A status does not hash a file whose size differs, but the base may have this content. */
        entry = (bg_tree_entry){path, now->id, now->mode};
        if (git_oid_is_zero(&entry.id) && bg_is_file(&entry))
            git_repository_hashfile(&entry.id, scan->repo->git, absolute, GIT_OBJECT_BLOB, path);
    }
    BG_PUSH(scan->arena, scan->found, entry);
    return 0;
}

static int list_working_tree(tree_scan *scan, bg_error *err)
{
    git_diff_options options = {
        .version = GIT_DIFF_OPTIONS_VERSION,
        .flags = GIT_DIFF_INCLUDE_UNMODIFIED | GIT_DIFF_INCLUDE_TYPECHANGE,
        .ignore_submodules = GIT_SUBMODULE_IGNORE_ALL,
    };
    if (scan->with_untracked)
        options.flags |= GIT_DIFF_INCLUDE_UNTRACKED | GIT_DIFF_RECURSE_UNTRACKED_DIRS |
                         GIT_DIFF_ENABLE_FAST_UNTRACKED_DIRS;
    git_diff *diff = NULL;
    int status = bg_read_index(&scan->index, scan->arena, scan->repo, err);
    if (status == 0 &&
        (unhide_files(scan) < 0 ||
         git_diff_index_to_workdir(&diff, scan->repo->git, scan->index, &options) < 0))
        status = bg_fail(err,
                         "cannot tell what has changed in %s: %s; see whether `git status` works "
                         "there, " BG_WITHOUT_INDEX,
                         scan->repo->root, bg_libgit2_message());
    for (size_t i = 0; status == 0 && i < git_diff_num_deltas(diff); i++)
        status = add_entry(scan, git_diff_get_delta(diff, i), err);
    git_diff_free(diff);
    git_index_free(scan->index);
    return status;
}

static int by_path(const void *a, const void *b)
{
    return strcmp(((const bg_tree_entry *)a)->path, ((const bg_tree_entry *)b)->path);
}

static int list_side(bg_tree_entry_list *out, bg_arena *arena, bg_repo *repo, const char *commit,
                     bool with_untracked, bg_error *err)
{
    tree_scan scan = {.repo = repo, .arena = arena, .with_untracked = with_untracked, .found = out};
    if ((commit ? bg_commit_entries(out, arena, repo, commit, err)
                : list_working_tree(&scan, err)) < 0)
        return -1;
    if (out->count)
        qsort(out->items, out->count, sizeof *out->items, by_path);
    return 0;
}

static void compare_sides(bg_strings *out, bg_arena *arena, bg_tree_entry_list old,
                          bg_tree_entry_list new)
{
    for (size_t i = 0, j = 0; i < old.count || j < new.count;) {
        int order = i == old.count   ? 1
                    : j == new.count ? -1
                                     : by_path(old.items + i, new.items + j);
        const bg_tree_entry *entry = order < 0 ? old.items + i : new.items + j;
        if (order || entry->mode != old.items[i].mode ||
            !git_oid_equal(&entry->id, &old.items[i].id))
            BG_PUSH(arena, out, bg_copy(arena, entry->path));
        i += order <= 0;
        j += order >= 0;
    }
}

/* A NULL `from` stands for a side without files, and a NULL `to` for the working tree. */
static int differences(bg_strings *out, bg_repo *repo, const char *from, const char *to,
                       bool with_untracked, bg_error *err)
{
    *out = (bg_strings){0};
    bg_arena *scratch = bg_arena_child(repo->arena);
    bg_tree_entry_list old = {0}, new = {0};
    bool failed = (from && list_side(&old, scratch, repo, from, false, err) < 0) ||
                  list_side(&new, scratch, repo, to, with_untracked, err) < 0;
    if (!failed)
        compare_sides(out, repo->arena, old, new);
    bg_arena_free(scratch);
    return failed ? -1 : 0;
}

int bg_repo_changes(bg_strings *out, bg_repo *repo, const char *from, const char *to, bg_error *err)
{
    return differences(out, repo, from, to, true, err);
}

int bg_repo_files(bg_strings *out, bg_repo *repo, const char *commit, bg_error *err)
{
    return differences(out, repo, NULL, commit, true, err);
}

int bg_is_dirty(bool *out, bg_repo *repo, bg_error *err)
{
    bg_strings changes;
    int status = differences(&changes, repo, bg_repo_head(repo), NULL, false, err);
    *out = changes.count;
    return status;
}

bool bg_repo_ignores(bg_repo *repo, const char *path)
{
    int is_ignored = 0;
    return git_ignore_path_is_ignored(&is_ignored, repo->git, path) == 0 && is_ignored;
}
