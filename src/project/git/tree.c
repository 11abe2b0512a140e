/* Finds and reads a commit's files. Finding one does not read it: a partial clone may lack it. */
#include <limits.h>
#include <string.h>

#include "core/util/file.h"
#include "project/git/internal.h"

enum { MAX_LINKS = 40 }; /* Linux, too, gives up on a path after 40 links. */

bool bg_is_file(const bg_tree_entry *entry)
{
    return entry->mode == GIT_FILEMODE_BLOB || entry->mode == GIT_FILEMODE_BLOB_EXECUTABLE;
}

static int read_blob(bg_bytes *out, bg_arena *arena, bg_repo *repo, const git_oid *id, size_t limit,
                     bg_error *err)
{
    size_t size = 0;
    git_object_t type = GIT_OBJECT_INVALID;
    if (git_odb_read_header(&size, &type, repo->objects, id) < 0)
        return bg_fail_unreadable(repo, id, err);
    if (size > limit)
        return bg_fail(err, "the file is over the limit of %zu MiB; split it into smaller ones",
                       limit >> 20);
    git_odb_object *object = NULL;
    if (git_odb_read(&object, repo->objects, id) < 0)
        return bg_fail_unreadable(repo, id, err);
    size = git_odb_object_size(object);
    *out = (bg_bytes){bg_copy_bytes(arena, git_odb_object_data(object), size), size};
    git_odb_object_free(object);
    return 0;
}

static bg_tree_entry describe(bg_arena *arena, const char *folder, const git_tree_entry *entry)
{
    return (bg_tree_entry){
        .path = bg_format(arena, "%s%s%s", folder, *folder ? "/" : "", git_tree_entry_name(entry)),
        .id = *git_tree_entry_id(entry),
        .mode = (uint32_t)git_tree_entry_filemode(entry),
    };
}

/* Replaces the folder *at with its child `name`. */
static int descend(bg_tree_entry *at, bg_arena *arena, bg_repo *repo, const char *name,
                   bg_error *err)
{
    git_tree *tree = NULL;
    if (at->mode == GIT_FILEMODE_TREE && git_tree_lookup(&tree, repo->git, &at->id) < 0)
        return bg_fail_unreadable(repo, &at->id, err);
    const git_tree_entry *entry = tree ? git_tree_entry_byname(tree, name) : NULL;
    *at = entry ? describe(arena, at->path, entry) : (bg_tree_entry){.path = ""};
    git_tree_free(tree);
    return 0;
}

/*
 * Follows *path from *at, and stops at the first symbolic link. *path then becomes the rest of the
 * path with that link resolved, relative to the root. It becomes NULL if there was no link.
 */
static int walk_to_link(bg_tree_entry *at, const char **path, bg_arena *arena, bg_repo *repo,
                        bg_error *err)
{
    bg_strings names = bg_split(arena, *path, '/');
    *path = NULL;
    for (size_t i = 0; i < names.count && *names.items[i]; i++) {
        const char *folder = at->path;
        if (descend(at, arena, repo, names.items[i], err) < 0)
            return -1;
        if (at->mode != GIT_FILEMODE_LINK)
            continue;
        bg_bytes target;
        if (read_blob(&target, arena, repo, &at->id, PATH_MAX, err) < 0)
            return -1;
        bg_strings rest = {.items = names.items + i + 1, .count = names.count - i - 1};
        *path = bg_path(arena, bg_path(arena, folder, target.data), bg_join(arena, rest, "/"));
        break;
    }
    return 0;
}

int bg_tree_find(bg_tree_entry *out, bg_arena *arena, bg_repo *repo, const git_oid *tree,
                 const char *path, bg_error *err)
{
    for (int links = 0; links < MAX_LINKS && *path != '/'; links++) {
        *out = (bg_tree_entry){.path = "", .id = *tree, .mode = GIT_FILEMODE_TREE};
        path = bg_path_tidy(arena, path);
        if (walk_to_link(out, &path, arena, repo, err) < 0)
            return -1;
        if (!path)
            return 0;
    }
    /* The links go round in a circle, or out of the repository. */
    *out = (bg_tree_entry){.path = ""};
    return 0;
}

int bg_tree_entries(bg_tree_entry_list *out, bg_arena *arena, bg_repo *repo, bg_tree_entry folder,
                    bool deep, bg_error *err)
{
    git_tree *tree = NULL;
    if (folder.mode != GIT_FILEMODE_TREE)
        return 0;
    if (git_tree_lookup(&tree, repo->git, &folder.id) < 0)
        return bg_fail_unreadable(repo, &folder.id, err);
    int status = 0;
    for (size_t i = 0; status == 0 && i < git_tree_entrycount(tree); i++) {
        bg_tree_entry entry = describe(arena, folder.path, git_tree_entry_byindex(tree, i));
        if (deep && entry.mode == GIT_FILEMODE_TREE)
            status = bg_tree_entries(out, arena, repo, entry, true, err);
        else
            BG_PUSH(arena, out, entry);
    }
    git_tree_free(tree);
    return status;
}

static int find_in_commit(bg_tree_entry *out, bg_repo *repo, const char *commit, const char *path,
                          bg_error *err)
{
    bg_commit_header header;
    if (bg_find_header(&header, repo, commit, err) < 0)
        return -1;
    return bg_tree_find(out, repo->arena, repo, &header.tree, path, err);
}

int bg_commit_entries(bg_tree_entry_list *out, bg_arena *arena, bg_repo *repo, const char *commit,
                      bg_error *err)
{
    bg_tree_entry root;
    if (find_in_commit(&root, repo, commit, "", err) < 0)
        return -1;
    return bg_tree_entries(out, arena, repo, root, true, err);
}

int bg_repo_read(bg_bytes *out, bg_arena *arena, bg_repo *repo, const char *commit,
                 const char *path, size_t limit, bg_error *err)
{
    *out = (bg_bytes){0};
    bg_tree_entry file;
    if (find_in_commit(&file, repo, commit, path, err) < 0 ||
        (bg_is_file(&file) && read_blob(out, arena, repo, &file.id, limit, err) < 0))
        return bg_fail_within(err, "cannot read %s at %s", path,
                              bg_short_commit(repo->arena, commit));
    return 0;
}

int bg_repo_read_content(bg_bytes *out, bg_arena *arena, bg_repo *repo, const char *content,
                         size_t limit, bg_error *err)
{
    git_oid id = {0};
    bg_parse_id(&id, repo, content, strlen(content));
    return read_blob(out, arena, repo, &id, limit, err);
}

int bg_repo_list(bg_strings *out, bg_repo *repo, const char *commit, const char *path,
                 bg_error *err)
{
    *out = (bg_strings){0};
    bg_tree_entry folder;
    bg_tree_entry_list entries = {0};
    if (find_in_commit(&folder, repo, commit, path, err) < 0 ||
        bg_tree_entries(&entries, repo->arena, repo, folder, false, err) < 0)
        return bg_fail_within(err, "cannot list %s at %s", path,
                              bg_short_commit(repo->arena, commit));
    BG_EACH(const bg_tree_entry, entry, entries)
        BG_PUSH(repo->arena, out, bg_path_name(entry->path));
    bg_strings_sort(out);
    return 0;
}

int bg_repo_symlinks(bg_symlinks *out, bg_repo *repo, const char *commit, bg_error *err)
{
    *out = (bg_symlinks){0};
    bg_tree_entry_list entries = {0};
    if (bg_commit_entries(&entries, repo->arena, repo, commit, err) < 0)
        return -1;
    BG_EACH(const bg_tree_entry, entry, entries) {
        bg_bytes target;
        if (entry->mode != GIT_FILEMODE_LINK)
            continue;
        if (read_blob(&target, repo->arena, repo, &entry->id, PATH_MAX, err) < 0)
            return -1;
        BG_PUSH(repo->arena, out, (bg_symlink){entry->path, target.data});
    }
    return 0;
}
