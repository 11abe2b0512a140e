/* Finds an installed copy of the project that both arms load in place of their own code. */
#include <string.h>
#include <sys/stat.h>

#include "check/cache/copy.h"
#include "check/fairness/inspection.h"
#include "core/util/file.h"
#include "core/util/shell.h"

/* Whether the base loaded a file with the copy's extension from its own folder. */
static bool loads_own(const bg_inspection *in, const bg_footprint *base, const char *folder,
                      const char *copy)
{
    const char *place = bg_path(in->arena, bg_tree_of(in, BG_BASE), folder);
    const char *extension = strrchr(bg_path_name(copy), '.');
    BG_EACH(const bg_use, use, base->table.uses) {
        const char *path = use->by_others & BG_READ ? bg_source_of(in->arena, use->path) : "";
        if (bg_path_within(path, place) && (!extension || bg_ends_with(path, extension)))
            return true;
    }
    return false;
}

/*
 * An installed copy may be some versions behind, so two thirds of its lines in common will do.
 * Short lines, such as a lone brace, are common to all files, and do not count.
 */
static bool is_similar(bg_arena *arena, const char *one, const char *other)
{
    enum { LARGEST = 1 << 20, SHORTEST_LINE = 8, FEWEST_LINES = 2 };
    bg_bytes a, b;
    bg_error unreadable;
    if (bg_file_read(&a, arena, one, LARGEST, &unreadable) < 0 ||
        bg_file_read(&b, arena, other, LARGEST, &unreadable) < 0)
        return false;
    bg_strings ours = bg_split(arena, a.data, '\n'), theirs = bg_split(arena, b.data, '\n');
    bg_map known = {0};
    size_t shared = 0, all = 0;
    bg_map_put_all(arena, &known, ours);
    BG_EACH(const char *, line, theirs) {
        all += strlen(*line) >= SHORTEST_LINE;
        shared += strlen(*line) >= SHORTEST_LINE && bg_map_get(&known, *line, NULL);
    }
    return shared >= FEWEST_LINES && 3 * shared >= 2 * all;
}

/* A Python project keeps its packages in these folders. Elsewhere an equal name may be chance. */
static const char *const PACKAGE_FOLDERS[] = {"", "src", "lib", "python"};

static const char *package_path(const bg_inspection *in, size_t folder, const char *name)
{
    const char *root = bg_path_within(in->benchmarks[BG_BASE].root, bg_tree_of(in, BG_BASE));
    return bg_path_tidy(
        in->arena, bg_path(in->arena, root, bg_path(in->arena, PACKAGE_FOLDERS[folder], name)));
}

static bool has_file(const bg_inspection *in, const char *folder, const char *name)
{
    return bg_exists(bg_path(in->arena, folder, name));
}

/* Python lists each folder that it imports from. Packages and its own library are left out. */
static bool is_import_root(const bg_inspection *in, const bg_footprint *base, const char *folder)
{
    const bg_use *use = bg_use_find(&base->table, bg_path_tidy(in->arena, folder));
    return use && use->how & BG_LISTED && !strstr(folder, "-packages/") &&
           !has_file(in, folder, "__init__.py") && !has_file(in, folder, "os.py");
}

/* Whether it is a top-level module or package of the project, or of a project within it. */
static bool is_top_level(const bg_inspection *in, const char *own)
{
    const char *name = bg_path_name(own);
    for (size_t i = 0; i < BG_COUNT(PACKAGE_FOLDERS); i++) {
        const char *end = bg_format(in->arena, "/%s", bg_path(in->arena, PACKAGE_FOLDERS[i], name));
        const char *path = bg_path(in->arena, bg_tree_of(in, BG_BASE), own);
        if (!bg_ends_with(path, end))
            continue;
        const char *top = bg_copy_bytes(in->arena, path, strlen(path) - strlen(end));
        if (bg_equal(own, package_path(in, i, name)) || has_file(in, top, "pyproject.toml") ||
            has_file(in, top, "setup.py"))
            return true;
    }
    return false;
}

/* Whether `loaded`, which ends in the name of `own` and then `rest`, is a copy of that file. */
static bool is_copy(const bg_inspection *in, const bg_footprint *base, const char *loaded,
                    const char *own, const char *rest)
{
    const char *name = bg_path_name(own);
    const char *place =
        bg_copy_bytes(in->arena, loaded, strlen(loaded) - strlen(rest) - strlen(name));
    bool has_package_name = (bg_ends_with(place, "-packages/") ||
                             (bg_ends_with(loaded, ".py") && is_import_root(in, base, place))) &&
                            is_top_level(in, own);
    /* Many packages have the same few lines in __init__.py. And `link` leads to the original. */
    if (bg_equal(name, "__init__.py") ||
        bg_equal(bg_path_within(loaded, bg_repo_root(in->session->project.repo)),
                 bg_format(in->arena, "%s%s", own, rest)))
        return false;
    for (size_t arm = BG_HEAD; arm <= BG_BASE; arm++) {
        const char *twin = bg_format(in->arena, "%s/%s%s", bg_tree_of(in, arm), own, rest);
        struct stat file;
        if (lstat(twin, &file) == 0 && S_ISREG(file.st_mode) &&
            (has_package_name || (file.st_size && bg_same_content(in->arena, twin, loaded)) ||
             is_similar(in->arena, twin, loaded)))
            return true;
    }
    return false;
}

static const char *find_copy_of(const bg_inspection *in, const bg_footprint *base,
                                bg_strings loaded, const char *own)
{
    const char *name = bg_format(in->arena, "/%s", bg_path_name(own));
    BG_EACH(const char *, path, loaded) {
        for (const char *at = *path; (at = strstr(at, name)); at++) {
            const char *rest = at + strlen(name);
            if ((!*rest || *rest == '/') && is_copy(in, base, *path, own, rest))
                return *path;
        }
    }
    return NULL;
}

typedef struct {
    const bg_inspection *in;
    const bg_footprint *base; /* the footprint of the base's run or build */
    bg_strings loaded;        /* the files in it that were read, and that no arm owns */
    bg_map tried;
} search;

static const char *try_path(search *s, const char *own, const char *changed)
{
    bg_arena *arena = s->in->arena;
    if (bg_map_get(&s->tried, own, NULL) || bg_is_hidden(own) || bg_is_vendored_or_test(own))
        return NULL;
    bg_map_put(arena, &s->tried, own, 0);
    const char *copy = find_copy_of(s->in, s->base, s->loaded, own);
    if (!copy || loads_own(s->in, s->base, own, copy))
        return NULL;
    const char *remedy = bg_format(arena,
                                   "set PYTHONPATH in `env` to ${BENCHGATE_ROOT}/%s, or install "
                                   "the project in a virtualenv in `build`",
                                   bg_path_folder(arena, own));
    return bg_format(arena,
                     "both versions load %s, an installed copy of %s, so the change to %s would "
                     "not be measured; %s",
                     copy, own, changed,
                     bg_ends_with(copy, ".py") ? remedy : "load it by its path in the project");
}

/* The sources of a package's compiled part often lie in another folder. */
static const char *try_extensions(search *s, const char *changed)
{
    const char *found = NULL, *extension = strrchr(bg_path_name(changed), '.');
    if (!extension || !bg_is_among(extension, ".c .h .cc .cpp .hpp .rs .pyx"))
        return NULL;
    BG_EACH(const char *, path, s->loaded) {
        const char *name = bg_ends_with(*path, ".so") ? strstr(*path, "-packages/") : NULL;
        name = name ? strchr(name, '/') + 1 : NULL;
        for (size_t i = 0; name && !found && i < BG_COUNT(PACKAGE_FOLDERS); i++)
            found = try_path(
                s, package_path(s->in, i, bg_copy_bytes(s->in->arena, name, strcspn(name, "/"))),
                changed);
    }
    return found;
}

static const char *find_sources(search *s)
{
    const char *found = NULL;
    BG_EACH(const char *, file, s->in->arms->changes.files) {
        for (const char *own = *file; own && !found && !bg_is_document(*file);
             own = strchr(own, '/') ? bg_path_folder(s->in->arena, own) : NULL)
            found = try_path(s, own, *file);
        found = found ? found : try_extensions(s, *file);
    }
    return found;
}

/* Returns "libz.so" for libz.so.1.3, since an installed version may differ from the project's. */
static const char *native_name(bg_arena *arena, const char *path)
{
    const char *name = bg_path_name(path), *suffix = strstr(name, ".so");
    return suffix ? bg_copy_bytes(arena, name, (size_t)(suffix - name) + strlen(".so")) : name;
}

static bool is_native(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode) &&
           (file.st_mode & S_IXUSR || strstr(bg_path_name(path), ".so"));
}

/*
 * Finds a loaded library or program with the name of one that the build makes. A program does not
 * count if some other product is run, since it is then more likely a helping tool.
 */
static const char *find_products(const bg_inspection *in, const bg_footprint *base,
                                 bg_strings loaded)
{
    const bg_slot *slot = &in->arms->builds[BG_BASE].slot;
    bg_map names = {0}, used = {0};
    for (size_t i = 0; i < loaded.count; i++)
        bg_map_put(in->arena, &names, native_name(in->arena, loaded.items[i]), i);
    BG_EACH(const bg_use, use, base->table.uses)
        if (use->how & BG_READ && bg_path_within(use->path, slot->tree) && is_native(use->path))
            bg_map_put(in->arena, &used, native_name(in->arena, use->path), 0);

    BG_EACH(const bg_inventory_entry, file, slot->inventory.files) {
        const char *name = file->built ? native_name(in->arena, file->path) : "";
        size_t at;
        if (!bg_map_get(&names, name, &at) || bg_map_get(&used, name, NULL) ||
            (used.count && !strstr(name, ".so")))
            continue;
        const char *own = bg_path(in->arena, slot->tree, file->path);
        if (is_native(own) && is_native(loaded.items[at]) && !bg_is_vendored_or_test(file->path) &&
            !bg_is_installed(in->arena, slot->tree, own) && !bg_builds_are_alike(in))
            return bg_format(in->arena,
                             "both versions load %s, and not the %s that `build` makes, so the "
                             "change would not be measured; give its path in the project, or set "
                             "PATH or LD_LIBRARY_PATH in `env` from ${BENCHGATE_ROOT}",
                             loaded.items[at], file->path);
    }
    return NULL;
}

static search search_in(const bg_inspection *in, const bg_footprint *base)
{
    search s = {.in = in, .base = base};
    BG_EACH(const bg_use, use, base->table.uses)
        if (use->by_others & BG_READ && !bg_own_path(in, BG_BASE, use->path) &&
            !bg_own_path(in, BG_HEAD, use->path))
            BG_PUSH(in->arena, &s.loaded, bg_source_of(in->arena, use->path));
    return s;
}

const char *bg_find_installed_copy(const bg_inspection *in, const bg_footprint *base)
{
    if (!in->arms->changes.files.count)
        return NULL;
    search run = search_in(in, base);
    const char *found = find_sources(&run);
    if (found || (run.loaded.count && (found = find_products(in, base, run.loaded))))
        return found;
    /* Of what a build reads, only headers go into its products as they are. */
    search build = search_in(in, &in->arms->builds[BG_BASE].footprint),
           headers = {.in = in, .base = build.base};
    BG_EACH(const char *, path, build.loaded)
        if (strstr(*path, "/include/") || bg_ends_with(*path, ".h") || bg_ends_with(*path, ".hpp"))
            BG_PUSH(in->arena, &headers.loaded, *path);
    found = find_sources(&headers);
    return found ? found : bg_find_installed_library(in, base);
}
