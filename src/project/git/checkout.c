/*
 * Checks a commit out into another folder. That folder is first made a repository of its own, which
 * shares the objects. This way libgit2 cannot touch the user's index, and it uses the commit's
 * .gitattributes instead of the working tree's.
 */
#include <string.h>
#include <sys/stat.h>

#include "core/util/file.h"
#include "project/git/internal.h"

#define LFS_POINTER "version https://git-lfs.github.com/spec/"
enum { LFS_POINTER_LIMIT = 1024 }; /* Git LFS requires a pointer to be smaller than this. */

/* This is the checkout of one repository: the user's, or a submodule at any depth. */
typedef struct {
    bg_repo *repo;
    bg_arena *arena; /* the arena of the gaps, which outlive the checkout */
    const char *commit, *folder;
    const char *prefix; /* the path from the outermost checkout */
    bg_unfetched_paths *gaps;
    const char *filters; /* the settings that bg_repo_filters() returns */
} checkout;

static int check_out(const checkout *work, bg_error *err);

/* Lists the tags in the format of packed-refs, so that `git describe` works in the checkout. */
static bg_bytes list_tags(bg_arena *arena, bg_repo *repo)
{
    bg_text lines = {.arena = arena};
    git_strarray names = {0};
    if (git_tag_list(&names, repo->git) < 0)
        return bg_text_bytes(&lines);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = bg_format(arena, "refs/tags/%s", names.strings[i]);
        const char *id = bg_repo_reference(repo, name);
        if (bg_repo_has(repo, id))
            bg_text_addf(&lines, "%s %s\n", id, name);
    }
    git_strarray_dispose(&names);
    return bg_text_bytes(&lines);
}

static int make_git_folder(const checkout *work, bg_arena *arena, bg_error *err)
{
    const char *own = bg_path(arena, work->folder, ".git"), *original = work->repo->common_folder;
    bg_bytes shallow = {"", 0};
    if (work->repo->shallow &&
        bg_file_read(&shallow, arena, bg_path(arena, original, "shallow"), SIZE_MAX, err) < 0)
        return -1;
    const struct {
        const char *name, *content;
    } files[] = {
        {"HEAD", bg_format(arena, "%s\n", work->commit)},
        {"config", bg_format(arena, "%s[core]\n\tbare = false\n", bg_format_settings(work->repo))},
        {"objects/info/alternates", bg_format(arena, "%s/objects\n", original)},
        {"packed-refs", list_tags(arena, work->repo).data},
        {"shallow", shallow.data},
    };
    for (size_t i = 0; i < BG_COUNT(files); i++) {
        bg_bytes content = {files[i].content, strlen(files[i].content)};
        if (content.size &&
            bg_file_replace(arena, bg_path(arena, own, files[i].name), content, err) < 0)
            return -1;
    }
    return bg_folder_make(arena, bg_path(arena, own, "refs"), err);
}

static void note_if_pointer(const checkout *work, bg_arena *arena, const git_index_entry *file)
{
    bg_bytes content;
    bg_error ignored;
    if (file->mode == GIT_FILEMODE_LINK || file->file_size < sizeof LFS_POINTER ||
        file->file_size > LFS_POINTER_LIMIT ||
        bg_file_read(&content, arena, bg_path(arena, work->folder, file->path), LFS_POINTER_LIMIT,
                     &ignored) < 0 ||
        !bg_after(content.data, LFS_POINTER))
        return;
    const char *path = bg_copy(work->arena, bg_path(arena, work->prefix, file->path));
    const char *problem = bg_format(work->arena,
                                    "%s is kept in Git LFS, and the checkout of %s has only a "
                                    "pointer to it; run `git lfs pull`, and list it under `link:` "
                                    "in the suite so that every version uses the working tree's",
                                    path, bg_short_commit(work->repo->arena, work->commit));
    BG_PUSH(work->arena, work->gaps,
            (bg_unfetched_path){.path = path, .problem = problem, .lfs = true});
}

static bool has_filter(const checkout *work, bg_arena *arena, git_repository *copy,
                       const git_index_entry *file)
{
    const char *name = NULL;
    if (!S_ISREG(file->mode) ||
        git_attr_get(&name, copy, GIT_ATTR_CHECK_INDEX_ONLY, file->path, "filter") < 0 ||
        git_attr_value(name) != GIT_ATTR_VALUE_STRING)
        return false;
    /* Git LFS would fetch from the network. */
    return !bg_equal(name, "lfs") && strstr(work->filters, bg_format(arena, "filter.%s.", name));
}

/* libgit2 runs no external filter, so git itself has to write filtered files again. */
static void note_filtered(const checkout *work, bg_arena *scratch, git_repository *copy,
                          git_index *index)
{
    bg_arena *arena = work->arena;
    const char *words[] = {"env",
                           bg_format(arena, "GIT_INDEX_FILE=%s/.git/index", work->folder),
                           "git",
                           "-C",
                           work->folder,
                           bg_format(arena, "--git-dir=%s", work->repo->private_folder),
                           "--work-tree=.",
                           "checkout-index",
                           "--"};
    bg_strings command = {0}, filtered = {0};
    for (size_t i = 0; i < BG_COUNT(words); i++)
        BG_PUSH(arena, &command, words[i]);
    for (size_t i = 0; *work->filters && i < git_index_entrycount(index); i++) {
        const git_index_entry *file = git_index_get_byindex(index, i);
        if (!has_filter(work, scratch, copy, file))
            continue;
        BG_PUSH(arena, &command, bg_copy(arena, file->path));
        BG_PUSH(arena, &filtered, bg_copy(arena, bg_path(scratch, work->prefix, file->path)));
    }
    if (!filtered.count)
        return;
    const char *path = *filtered.items;
    BG_PUSH(arena, work->gaps,
            (bg_unfetched_path){.path = path,
                                .problem = bg_format(arena, "%s needs its smudge filter", path),
                                .filtered = filtered,
                                .command = command});
}

static int write_files(const checkout *work, bg_arena *arena, bg_error *err)
{
    bg_commit_header header;
    if (bg_find_header(&header, work->repo, work->commit, err) < 0)
        return -1;
    git_repository *copy = NULL;
    git_index *index = NULL;
    git_tree *tree = NULL;
    git_checkout_options options;
    git_checkout_options_init(&options, GIT_CHECKOUT_OPTIONS_VERSION);
    options.checkout_strategy = GIT_CHECKOUT_FORCE | GIT_CHECKOUT_NO_REFRESH;
    /* The index is filled first, so that every .gitattributes is known before the first file. */
    bool failed =
        git_repository_open_ext(&copy, work->folder, GIT_REPOSITORY_OPEN_NO_SEARCH, NULL) < 0 ||
        git_repository_index(&index, copy) < 0 || git_tree_lookup(&tree, copy, &header.tree) < 0 ||
        git_index_read_tree(index, tree) < 0 || git_checkout_index(copy, index, &options) < 0 ||
        git_index_write(index) < 0;
    if (failed)
        bg_error_set(err, "cannot fill %s: %s; check its space and permissions", work->folder,
                     bg_libgit2_message());
    for (size_t i = 0; !failed && i < git_index_entrycount(index); i++)
        note_if_pointer(work, arena, git_index_get_byindex(index, i));
    if (!failed)
        note_filtered(work, arena, copy, index);
    git_tree_free(tree);
    git_index_free(index);
    git_repository_free(copy);
    return failed ? -1 : 0;
}

typedef struct {
    bg_arena *arena;
    const char *path, *name;
} module_query;

static int match_module(const git_config_entry *entry, void *payload)
{
    module_query *query = payload;
    const char *name = bg_after(entry->name, "submodule.");
    if (name && bg_ends_with(name, ".path") && bg_equal(entry->value, query->path))
        query->name = bg_copy_bytes(query->arena, name, strlen(name) - strlen(".path"));
    return 0;
}

/* git stores a submodule's objects under its name, which may differ from its path. */
static const char *module_name(const checkout *work, const char *path)
{
    module_query query = {work->arena, path, path};
    git_config *config = NULL;
    if (git_config_open_ondisk(&config, bg_path(work->arena, work->folder, ".gitmodules")) == 0)
        git_config_foreach(config, match_module, &query);
    git_config_free(config);
    return query.name;
}

/* Opens a local repository that has the submodule's commit, or returns NULL and sets *remedy. */
static bg_repo *find_module(const char **remedy, const checkout *work, const char *path,
                            const char *commit)
{
    bg_arena *arena = work->arena;
    const char *root = bg_path(arena, work->repo->root, path), *name = module_name(work, path);
    const char *git_folders[] = {
        bg_path(arena, root, ".git"),
        bg_format(arena, "%s/modules/%s", work->repo->private_folder, name),
        bg_format(arena, "%s/modules/%s", work->repo->common_folder, name),
    };
    *remedy = NULL;
    for (size_t i = 0; i < BG_COUNT(git_folders); i++) {
        bg_repo *module = NULL;
        bg_error why;
        if (bg_repo_open_git_folder(&module, arena, git_folders[i], root, &why) < 0) {
            if (!*remedy && bg_exists(git_folders[i]))
                *remedy = bg_copy(arena, why.message);
            continue;
        }
        if (bg_repo_has(module, commit))
            return module;
        if (!*remedy)
            *remedy = bg_format(arena, "run `git -C %s fetch %s %s`",
                                bg_shell_word(arena, i == 0 ? root : git_folders[i]),
                                bg_shell_word(arena, bg_repo_remote(module)), commit);
        bg_repo_close(module);
    }
    if (!*remedy)
        *remedy = bg_is_folder(root) ? "run `git submodule update --init --recursive`"
                                     : "check that commit out once, and run `git submodule update "
                                       "--init --recursive` there";
    return NULL;
}

static int add_submodule(const checkout *work, const bg_tree_entry *link, bg_error *err)
{
    bg_arena *arena = work->arena;
    const char *path = bg_copy(arena, link->path), *remedy = NULL;
    checkout inner = {
        .arena = arena,
        .commit = bg_hex(arena, &link->id),
        .folder = bg_path(arena, work->folder, path),
        .prefix = bg_path(arena, work->prefix, path),
        .gaps = work->gaps,
    };
    inner.repo = find_module(&remedy, work, path, inner.commit);
    if (!inner.repo) {
        const char *problem =
            bg_format(arena, "commit %s pins the submodule %s at %s, which is unreadable here; %s",
                      bg_short_commit(work->repo->arena, work->commit), inner.prefix,
                      bg_short_commit(work->repo->arena, inner.commit), remedy);
        BG_PUSH(arena, work->gaps, (bg_unfetched_path){.path = inner.prefix, .problem = problem});
        return 0;
    }
    inner.filters = bg_repo_filters(inner.repo);
    int status = check_out(&inner, err);
    bg_repo_close(inner.repo);
    return status < 0 ? bg_fail_within(err, "in the submodule %s", path) : 0;
}

static int fill(const checkout *work, bg_arena *scratch, bg_error *err)
{
    bg_tree_entry_list entries = {0};
    if (bg_commit_entries(&entries, scratch, work->repo, work->commit, err) < 0)
        return -1;
    BG_EACH(const bg_tree_entry, entry, entries)
        if (entry->mode != GIT_FILEMODE_COMMIT && !git_odb_exists(work->repo->objects, &entry->id))
            return bg_fail_unreadable(work->repo, &entry->id, err);
    if (make_git_folder(work, scratch, err) < 0 || write_files(work, scratch, err) < 0)
        return -1;
    BG_EACH(const bg_tree_entry, entry, entries)
        if (entry->mode == GIT_FILEMODE_COMMIT && add_submodule(work, entry, err) < 0)
            return -1;
    return 0;
}

static int check_out(const checkout *work, bg_error *err)
{
    bg_arena *scratch = bg_arena_child(work->arena);
    int status = fill(work, scratch, err);
    bg_arena_free(scratch);
    return status;
}

static int add_filter(const git_config_entry *entry, void *text)
{
    bg_text_addf(text, "%s=%s\n", entry->name, entry->value ? entry->value : "");
    return 0;
}

const char *bg_repo_filters(bg_repo *repo)
{
    bg_text settings = {.arena = repo->arena};
    git_config_foreach_match(repo->config, "^filter\\..*\\.(smudge|process)$", add_filter,
                             &settings);
    return bg_text_string(&settings);
}

int bg_repo_checkout(bg_unfetched_paths *gaps, bg_repo *repo, const char *commit,
                     const char *folder, bg_error *err)
{
    *gaps = (bg_unfetched_paths){0};
    checkout work = {repo, repo->arena, commit, folder, "", gaps, bg_repo_filters(repo)};
    if (check_out(&work, err) < 0)
        return bg_fail_within(err, "cannot check out %s", bg_short_commit(repo->arena, commit));
    return 0;
}
