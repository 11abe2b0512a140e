#include "check/arms/crates.h"

#include <string.h>

#include "check/cache/copy.h"
#include "core/util/file.h"

/* This limit only guards memory. A larger Cargo.lock is ignored. */
enum { LARGEST_LOCK = 16 << 20 };

typedef struct {
    bg_arena *arena;
    const char *from, *to;
    bg_map is_foreign; /* for each package's name, whether it is a dependency */
    bg_error *err;
} copier;

/* In Cargo.lock, a package has a `source` unless it is the project's own. */
static void read_lock(copier *c, const char *path)
{
    bg_bytes text;
    bg_error unreadable; /* Without the lock file, the packages are compiled again. */
    if (bg_file_read(&text, c->arena, path, LARGEST_LOCK, &unreadable) < 0)
        return;
    const char *start = "[[package]]\nname = \"";
    for (const char *at = text.data; (at = strstr(at, start));) {
        at += strlen(start);
        const char *name = bg_copy_bytes(c->arena, at, strcspn(at, "\""));
        const char *source = strstr(at, "\nsource = "), *next = strstr(at, "\n[");
        size_t so_far = true;
        bg_map_get(&c->is_foreign, name, &so_far);
        bg_map_put(c->arena, &c->is_foreign, name, so_far && source && (!next || source < next));
    }
}

static int copy(const copier *c, const char *path)
{
    const char *target = bg_path(c->arena, c->to, bg_path_within(path, c->from));
    return bg_exists(target) ? 0 : bg_copy_with_times(c->arena, path, target, c->err);
}

/* `unit` is PROFILE/.fingerprint/NAME-HASH. Its products in build/ and deps/ have that hash. */
static int copy_unit(const copier *c, const char *unit)
{
    bg_arena *arena = c->arena;
    const char *name = bg_path_name(unit), *hash = strrchr(name, '-');
    const char *profile = bg_path_folder(arena, bg_path_folder(arena, unit));
    size_t is_foreign = false;
    if (hash)
        bg_map_get(&c->is_foreign, bg_copy_bytes(arena, name, (size_t)(hash - name)), &is_foreign);
    if (!is_foreign)
        return 0;
    bg_strings products;
    if (bg_folder_list(&products, arena, bg_path(arena, profile, "deps"), c->err) < 0 ||
        copy(c, bg_format(arena, "%s/build/%s", profile, name)) < 0)
        return -1;
    BG_EACH(const char *, product, products)
        if (strstr(*product, hash) &&
            copy(c, bg_format(arena, "%s/deps/%s", profile, *product)) < 0)
            return -1;
    return copy(c, unit);
}

int bg_copy_crates(bg_strings *locks, bg_arena *arena, const bg_footprint *build, const char *from,
                   const char *to, bg_error *err)
{
    copier c = {arena, from, to, .err = err};
    BG_EACH(const bg_use, use, build->table.uses) {
        const char *inside = bg_path_within(use->path, from);
        if (!inside || !bg_equal(bg_path_name(inside), "Cargo.lock") || !bg_exists(use->path))
            continue;
        read_lock(&c, use->path);
        const char *target = bg_path(arena, to, inside);
        if (bg_exists(target) ||
            !bg_exists(bg_path(arena, bg_path_folder(arena, target), "Cargo.toml")))
            continue;
        BG_PUSH(arena, locks, use->path);
        if (copy(&c, use->path) < 0)
            return -1;
    }
    BG_EACH(const bg_use, use, build->table.uses) {
        c.arena = bg_arena_child(arena);
        bool is_unit = c.is_foreign.count && bg_path_within(use->path, from) &&
                       bg_ends_with(bg_path_folder(c.arena, use->path), "/.fingerprint");
        int status = is_unit ? copy_unit(&c, use->path) : 0;
        bg_arena_free(c.arena);
        if (status < 0)
            return -1;
    }
    return 0;
}
