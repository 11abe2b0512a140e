/* An installed copy of the project, which both arms load in place of their own code. */
#include <string.h>
#include <sys/stat.h>

#include "cache/copy.h"
#include "fairness/inspection.h"
#include "util/file.h"

/* Whether the base loaded a file of that kind from its own folder. Data there proves nothing. */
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

/* Other people's code, or a test's, which a benchmark may well not be about. */
static bool is_beside_the_point(const char *folder)
{
    static const char *const signs[] = {"vendor", "third", "extern", "test", "example", "fixture"};
    const char *last = bg_path_name(folder);
    for (size_t i = 0; i < BG_COUNT(signs); i++)
        if (strstr(folder, signs[i]) && strstr(folder, signs[i]) < last)
            return true;
    return false;
}

/* `loaded` ends in the name of `own`, which is a file or a folder, and then in `rest`. */
static bool is_copy(const bg_inspection *in, const char *loaded, const char *own, const char *rest)
{
    size_t start = strlen(loaded) - strlen(rest) - strlen(bg_path_name(own));
    const char *place = bg_copy_bytes(in->arena, loaded, start);
    bool is_package = bg_ends_with(place, "-packages/") || bg_ends_with(place, "/node_modules/");
    /* Many packages have one of these, with the same few lines in it. */
    if (bg_equal(bg_path_name(own), "__init__.py"))
        return false;
    for (size_t arm = BG_HEAD; arm <= BG_BASE; arm++) {
        const char *twin = bg_format(in->arena, "%s/%s%s", bg_tree_of(in, arm), own, rest);
        struct stat file;
        if (!bg_equal(twin, loaded) && lstat(twin, &file) == 0 && S_ISREG(file.st_mode) &&
            (is_package || (file.st_size && bg_same_content(in->arena, twin, loaded))))
            return true;
    }
    return false;
}

static const char *find_copy_of(const bg_inspection *in, bg_strings loaded, const char *own)
{
    const char *name = bg_format(in->arena, "/%s", bg_path_name(own));
    BG_EACH(const char *, path, loaded) {
        for (const char *at = *path; (at = strstr(at, name)); at++) {
            const char *rest = at + strlen(name);
            if ((!*rest || *rest == '/') && is_copy(in, *path, own, rest))
                return *path;
        }
    }
    return NULL;
}

static const char *find_sources(const bg_inspection *in, const bg_footprint *base,
                                bg_strings loaded)
{
    bg_map tried = {0};
    BG_EACH(const char *, file, in->arms->changes.files) {
        for (const char *own = *file; own && !bg_map_get(&tried, own, NULL);
             own = strchr(own, '/') ? bg_path_folder(in->arena, own) : NULL) {
            bg_map_put(in->arena, &tried, own, 0);
            const char *copy = bg_is_hidden(own) || is_beside_the_point(own)
                                   ? NULL
                                   : find_copy_of(in, loaded, own);
            if (copy && !loads_own(in, base, own, copy))
                return bg_format(
                    in->arena,
                    "both arms load %s, an installed copy of %s, so the change to %s "
                    "would not be measured; %s",
                    copy, own, *file,
                    bg_ends_with(copy, ".py")
                        ? bg_format(in->arena,
                                    "set PYTHONPATH in `env` to ${BENCHGATE_ROOT}/%s, "
                                    "or install the project in a virtualenv in `build`",
                                    bg_path_folder(in->arena, own))
                        : "load it by its path in the project");
        }
    }
    return NULL;
}

/* "libz" for libz.so.1.3, whose version may differ from the project's. */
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
 * A library of the same name as one that the build makes; or such a program, unless some other
 * product is run, since then it is more likely a tool that helps.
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

    BG_EACH(const bg_stock, file, slot->inventory.files) {
        const char *name = file->built ? native_name(in->arena, file->path) : "";
        size_t at;
        if (!bg_map_get(&names, name, &at) || bg_map_get(&used, name, NULL) ||
            (used.count && !strstr(name, ".so")))
            continue;
        const char *own = bg_path(in->arena, slot->tree, file->path);
        if (is_native(own) && is_native(loaded.items[at]) && !is_beside_the_point(file->path) &&
            !bg_is_installed(in->arena, slot->tree, own) && !bg_builds_are_alike(in))
            return bg_format(in->arena,
                             "both arms load %s, and not the %s that `build` makes, so the change "
                             "would not be measured; give its path in the project, or set PATH or "
                             "LD_LIBRARY_PATH in `env` from ${BENCHGATE_ROOT}",
                             loaded.items[at], file->path);
    }
    return NULL;
}

const char *bg_find_installed_copy(const bg_inspection *in, const bg_footprint *base)
{
    bg_strings loaded = {0};
    BG_EACH(const bg_use, use, base->table.uses)
        if (use->by_others & BG_READ && !bg_own_path(in, BG_BASE, use->path) &&
            !bg_own_path(in, BG_HEAD, use->path))
            BG_PUSH(in->arena, &loaded, bg_source_of(in->arena, use->path));
    if (!loaded.count || !in->arms->changes.files.count)
        return NULL;
    const char *found = find_sources(in, base, loaded);
    return found ? found : find_products(in, base, loaded);
}
