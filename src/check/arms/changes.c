#include "check/arms/changes.h"

#include <string.h>
#include <sys/stat.h>

#include "core/util/file.h"

enum { CHANGED = 1, NAMES_CHANGED = 2, HOLDS_CHANGE = 4 };
typedef enum { ABSENT, A_FILE, A_FOLDER } kind;

static size_t effects_on(const bg_changes *changes, const char *path)
{
    size_t effects = 0;
    bg_map_get(&changes->effects, path, &effects);
    return effects;
}

static void add_effect(bg_changes *changes, bg_arena *arena, const char *path, size_t effect)
{
    bg_map_put(arena, &changes->effects, path, effects_on(changes, path) | effect);
}

static const char *folder_of(bg_arena *arena, const char *path)
{
    return strchr(path, '/') ? bg_path_folder(arena, path) : "";
}

static kind kind_in(const bg_inventory *inventory, const char *path)
{
    const bg_inventory_entry *file = bg_inventory_find(inventory, path);
    return !file || file->built                     ? ABSENT
           : bg_equal(file->stamp, BG_FOLDER_STAMP) ? A_FOLDER
                                                    : A_FILE;
}

static kind kind_on_disk(const char *path)
{
    struct stat file;
    return lstat(path, &file) < 0 ? ABSENT : S_ISDIR(file.st_mode) ? A_FOLDER : A_FILE;
}

bg_changes bg_changes_between(bg_arena *arena, bg_strings files, const bg_inventory *before,
                              const char *after)
{
    bg_changes changes = {.files = files};
    BG_EACH(const char *, file, files) {
        add_effect(&changes, arena, *file, CHANGED);
        for (const char *path = *file, *folder; *path; path = folder) {
            folder = folder_of(arena, path);
            add_effect(&changes, arena, folder, HOLDS_CHANGE);
            kind old = kind_in(before, path);
            if (old != ABSENT && old == kind_on_disk(bg_path(arena, after, path)))
                continue;
            add_effect(&changes, arena, path, CHANGED);
            add_effect(&changes, arena, folder, NAMES_CHANGED);
        }
    }
    return changes;
}

bool bg_is_changed(const bg_changes *changes, bg_arena *scratch, const char *path)
{
    for (; *path; path = folder_of(scratch, path))
        if (effects_on(changes, path) & CHANGED)
            return true;
    return false;
}

bool bg_holds_change(const bg_changes *changes, const char *path)
{
    return effects_on(changes, path) != 0;
}

/* The folders that lead to a path are recorded as separate uses, so they are not checked here. */
bool bg_meets_change(const bg_changes *changes, const char *path, unsigned how)
{
    size_t effects = effects_on(changes, path);
    return (how && effects & CHANGED) || (how & BG_LISTED && effects & NAMES_CHANGED) ||
           (how & BG_TAKEN && effects & HOLDS_CHANGE);
}

bool bg_is_git_metadata(const char *path)
{
    return bg_path_within(path, ".git") || strstr(path, "/.git/") || bg_ends_with(path, "/.git");
}
