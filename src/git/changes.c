/* What differs between commits and the working tree. Each side becomes a sorted list of entries. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "git/internal.h"
#include "util/file.h"
#include "util/map.h"

/* A scan of the working tree. An entry whose content is unknown gets the id zero. */
typedef struct {
    bg_repo *repo;
    bg_arena *arena;
    bool with_untracked, trusts_modes;
    bg_index index;
    bg_map tracked;
    bg_tree_entry_list *found;
} tree_scan;

static int differences(bg_strings *out, bg_repo *repo, const char *from, const char *to,
                       bool with_untracked, bg_error *err);

static int compare_times(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? (a.tv_sec > b.tv_sec) - (a.tv_sec < b.tv_sec)
                                : (a.tv_nsec > b.tv_nsec) - (a.tv_nsec < b.tv_nsec);
}

static bool has_external_filter(bg_repo *repo, const char *path)
{
    const char *filter = NULL;
    return git_attr_get(&filter, repo->git, 0, path, "filter") == 0 &&
           git_attr_value(filter) == GIT_ATTR_VALUE_STRING;
}

static bool matches_index(const tree_scan *scan, const bg_index_entry *file,
                          const struct stat *status)
{
    if (file->size != (uint32_t)status->st_size || compare_times(file->modified, status->st_mtim) ||
        compare_times(file->changed, status->st_ctim))
        return false;
    /*
     * A file modified in the same clock tick as the index may have changed unnoticed, so it is
     * hashed. The exception is a file with a filter such as LFS, whose hash only that filter can
     * compute.
     */
    return compare_times(file->modified, scan->index.written) < 0 ||
           has_external_filter(scan->repo, file->entry.path);
}

static git_oid hash_file(bg_repo *repo, const char *path, const char *name, bool is_link)
{
    git_oid id;
    char target[PATH_MAX];
    ssize_t size = is_link ? readlink(path, target, sizeof target) : -1;
    int code = size >= 0 ? bg_hash_blob(&id, repo, (bg_bytes){target, (size_t)size})
                         : git_repository_hashfile(&id, repo->git, path, GIT_OBJECT_BLOB, name);
    return code == 0 ? id : (git_oid){0};
}

/* The commit that a submodule has checked out; zero if it has uncommitted changes. */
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

static uint32_t mode_of(const tree_scan *scan, const struct stat *status, uint32_t recorded)
{
    if (S_ISLNK(status->st_mode))
        return GIT_FILEMODE_LINK;
    if (!scan->trusts_modes)
        return recorded;
    return status->st_mode & S_IXUSR ? GIT_FILEMODE_BLOB_EXECUTABLE : GIT_FILEMODE_BLOB;
}

static int add_tracked(tree_scan *scan, const bg_index_entry *file, bg_error *err)
{
    bg_tree_entry entry = file->entry;
    const char *path = bg_path(scan->arena, scan->repo->root, entry.path);
    struct stat status;
    if (lstat(path, &status) < 0) {
        if (!file->sparse)
            return 0;
    } else if (entry.mode == GIT_FILEMODE_COMMIT && S_ISDIR(status.st_mode)) {
        if (bg_exists(bg_path(scan->arena, path, ".git")) &&
            submodule_state(&entry.id, scan, path, err) < 0)
            return -1;
    } else if (!S_ISREG(status.st_mode) && !S_ISLNK(status.st_mode)) {
        return 0;
    } else if (!matches_index(scan, file, &status)) {
        entry.id = hash_file(scan->repo, path, entry.path, S_ISLNK(status.st_mode));
        entry.mode = mode_of(scan, &status, entry.mode);
    }
    bg_map_put(scan->arena, &scan->tracked, entry.path, 0);
    BG_PUSH(scan->arena, scan->found, entry);
    return 0;
}

bool bg_repo_ignores(bg_repo *repo, const char *path)
{
    int is_ignored = 0;
    return git_ignore_path_is_ignored(&is_ignored, repo->git, path) == 0 && is_ignored;
}

static void add_untracked(tree_scan *scan, const char *folder)
{
    bg_arena *arena = scan->arena;
    bg_strings names;
    bg_error ignored; /* git, too, passes over a folder that it may not read */
    if (bg_folder_list(&names, arena, bg_path(arena, scan->repo->root, folder), &ignored) < 0)
        return;
    BG_EACH(const char *, name, names) {
        const char *path = bg_path(arena, folder, *name);
        const char *absolute = bg_path(arena, scan->repo->root, path);
        struct stat status;
        if (bg_equal(*name, ".git") || bg_map_get(&scan->tracked, path, NULL) ||
            lstat(absolute, &status) < 0 || bg_repo_ignores(scan->repo, path))
            continue;
        if (S_ISDIR(status.st_mode) && !bg_exists(bg_path(arena, absolute, ".git")))
            add_untracked(scan, path);
        else
            BG_PUSH(arena, scan->found, (bg_tree_entry){.path = path, .mode = GIT_FILEMODE_BLOB});
    }
}

static int by_path(const void *a, const void *b)
{
    return strcmp(((const bg_tree_entry *)a)->path, ((const bg_tree_entry *)b)->path);
}

static int list_side(bg_tree_entry_list *out, bg_arena *arena, bg_repo *repo, const char *commit,
                     bool with_untracked, bg_error *err)
{
    *out = (bg_tree_entry_list){0};
    int file_modes = true;
    bool trusts_modes =
        git_config_get_bool(&file_modes, repo->config, "core.filemode") < 0 || file_modes;
    tree_scan scan = {
        .repo = repo,
        .arena = arena,
        .with_untracked = with_untracked,
        .trusts_modes = trusts_modes,
        .found = out,
    };
    if (commit ? bg_commit_entries(out, arena, repo, commit, err) < 0
               : bg_read_index(&scan.index, arena, repo, err) < 0)
        return -1;
    BG_EACH(const bg_index_entry, file, scan.index.files)
        if (!bg_map_get(&scan.tracked, file->entry.path, NULL) && add_tracked(&scan, file, err) < 0)
            return -1;
    if (!commit && with_untracked)
        add_untracked(&scan, "");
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

/* A NULL `from` has no files. */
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
