#include "check/cache/inventory.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/util/file.h"

bool bg_is_bookkeeping(const char *path)
{
    static const char *const signs[] = {"__pycache__",      ".pytest_cache", ".egg-info",
                                        ".rustc_info.json", ".ninja_log",    ".ninja_deps",
                                        "compiler_depend.", ".gradle/",      "node_modules/.vite"};
    for (size_t i = 0; i < BG_COUNT(signs); i++)
        if (strstr(path, signs[i]))
            return true;
    return false;
}

/* Returns NULL if there is no such file. */
static const char *stamp_of(bg_arena *arena, const char *tree, const char *path)
{
    struct stat file;
    if (lstat(bg_path(arena, tree, path), &file) < 0)
        return NULL;
    return S_ISDIR(file.st_mode) ? BG_FOLDER_STAMP
                                 : bg_format(arena, "%lld,%lld.%ld", (long long)file.st_size,
                                             (long long)file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
}

static void add(bg_inventory *inventory, bg_arena *arena, bg_inventory_entry file)
{
    bg_map_put(arena, &inventory->index, file.path, inventory->files.count);
    BG_PUSH(arena, &inventory->files, file);
}

const bg_inventory_entry *bg_inventory_find(const bg_inventory *inventory, const char *path)
{
    size_t at;
    return bg_map_get(&inventory->index, path, &at) ? &inventory->files.items[at] : NULL;
}

static void add_folder(bg_inventory *out, bg_arena *arena, const char *tree, const char *folder)
{
    bg_strings names = bg_names_in(arena, bg_path(arena, tree, folder));
    BG_EACH(const char *, name, names) {
        const char *path = bg_path(arena, folder, *name), *stamp = stamp_of(arena, tree, path);
        if (!stamp || bg_equal(*name, ".git"))
            continue;
        add(out, arena, (bg_inventory_entry){path, stamp, false});
        if (bg_equal(stamp, BG_FOLDER_STAMP))
            add_folder(out, arena, tree, path);
    }
}

bg_inventory bg_take_inventory(bg_arena *arena, const char *tree, const bg_inventory *earlier)
{
    bg_inventory inventory = {0};
    add_folder(&inventory, arena, tree, "");
    BG_EACH(bg_inventory_entry, file, inventory.files) {
        const bg_inventory_entry *old = earlier ? bg_inventory_find(earlier, file->path) : NULL;
        file->built = old ? old->built : earlier != NULL;
    }
    return inventory;
}

bool bg_is_untouched(bg_arena *arena, const bg_inventory *inventory, const char *tree,
                     const char *path)
{
    const bg_inventory_entry *file = bg_inventory_find(inventory, path);
    return bg_equal(stamp_of(arena, tree, path), file ? file->stamp : NULL);
}

void bg_restore_time(bg_arena *arena, const bg_inventory_entry *file, const char *tree)
{
    char *rest = strchr(file->stamp, ',');
    if (!rest)
        return;
    struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, {.tv_sec = strtoll(rest + 1, &rest, 10)}};
    times[1].tv_nsec = *rest ? strtol(rest + 1, NULL, 10) : 0;
    utimensat(AT_FDCWD, bg_path(arena, tree, file->path), times, AT_SYMLINK_NOFOLLOW);
}

bool bg_restore_tree(bg_arena *scratch, const bg_inventory *inventory, const char *tree)
{
    bg_inventory now = bg_take_inventory(scratch, tree, inventory);
    BG_EACH(const bg_inventory_entry, file, inventory->files) {
        const bg_inventory_entry *found = bg_inventory_find(&now, file->path);
        if (!bg_is_bookkeeping(file->path) && !bg_equal(found ? found->stamp : NULL, file->stamp))
            return false;
    }
    bg_error stuck;
    BG_EACH(const bg_inventory_entry, file, now.files)
        if (!bg_inventory_find(inventory, file->path) &&
            bg_remove(bg_path(scratch, tree, file->path), &stuck) < 0)
            return false;
    return bg_is_folder(tree);
}

/* Each line is + for a built file or = for another, then the stamp, a space and the path. */
bg_strings bg_inventory_lines(bg_arena *arena, const bg_inventory *inventory)
{
    bg_strings lines = {0};
    BG_EACH(const bg_inventory_entry, file, inventory->files)
        BG_PUSH(arena, &lines,
                bg_format(arena, "%c%s %s", file->built ? '+' : '=', file->stamp, file->path));
    return lines;
}

bg_inventory bg_inventory_from_lines(bg_arena *arena, bg_strings lines)
{
    bg_inventory inventory = {0};
    BG_EACH(const char *, line, lines) {
        const char *stamp = *line + 1, *space = **line ? strchr(stamp, ' ') : NULL;
        if (space)
            add(&inventory, arena,
                (bg_inventory_entry){space + 1,
                                     bg_copy_bytes(arena, stamp, (size_t)(space - stamp)),
                                     **line == '+'});
    }
    return inventory;
}
