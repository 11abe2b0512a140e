#include "os/uses.h"

#include <string.h>
#include <sys/stat.h>

#include "core/util/file.h"
#include "os/files.h"

/* Linux gives up on a path after following this many links. */
enum { MOST_LINKS = 40 };

bg_use *bg_use_find(const bg_use_table *table, const char *path)
{
    size_t at;
    return bg_map_get(&table->index, path, &at) ? &table->uses.items[at] : NULL;
}

void bg_use_merge(bg_use_table *table, bg_arena *arena, bg_use use)
{
    bg_use *known = bg_use_find(table, use.path);
    if (!known) {
        bg_map_put(arena, &table->index, use.path, table->uses.count);
        BG_PUSH(arena, &table->uses, use);
        return;
    }
    /* What a command reads back is its own work. */
    unsigned news = known->how & BG_WRITTEN ? ~(unsigned)BG_READ : ~0U;
    known->how |= use.how & news;
    known->by_others |= use.by_others & news;
}

/* Finds what a path is now. Most lookups pass the same folders, so the disk is seldom asked. */
static bg_use look_at(const bg_use_table *table, bg_arena *arena, const char *path)
{
    const bg_use *known = bg_use_find(table, path);
    bg_use now = {.path = known ? known->path : bg_copy(arena, path)};
    struct stat file;
    if (known && known->type && !(known->how & (BG_WRITTEN | BG_TAKEN))) {
        now.type = known->type;
    } else if (lstat(path, &file) == 0) {
        now.type = file.st_mode & S_IFMT;
        now.changed = bg_changed_at(&file);
    }
    return now;
}

static bool is_kernel_file(const char *path)
{
    return bg_path_within(path, "/proc") || bg_path_within(path, "/sys") ||
           (bg_after(path, "/dev/") && !bg_path_within(path, "/dev/shm"));
}

void bg_use_path(bg_use_table *table, bg_arena *arena, bg_lookup lookup)
{
    bg_arena *scratch = bg_arena_child(arena);
    const char *path = "/", *rest = lookup.path;
    for (size_t links = 0; *rest && links < MOST_LINKS;) {
        rest += strspn(rest, "/");
        const char *name = bg_copy_bytes(scratch, rest, strcspn(rest, "/"));
        rest += strlen(name);
        const char *folder = path;
        if (bg_equal(name, ".."))
            path = bg_path_folder(scratch, path);
        else if (!bg_equal(name, "."))
            path = bg_path(scratch, path, name);
        if (is_kernel_file(path))
            break;

        bg_use use = look_at(table, arena, path);
        bool leads_on = S_ISLNK(use.type) && (*rest || !lookup.keeps_link);
        use.how = BG_SOUGHT | (*rest || leads_on ? 0 : lookup.how);
        if (!use.type || S_ISDIR(use.type))
            use.how &= ~(unsigned)BG_READ;
        use.by_others = lookup.by_tool ? 0 : use.how;
        bg_use_merge(table, arena, use);
        if (leads_on) {
            rest = bg_format(scratch, "%s%s", bg_link_target(scratch, path), rest);
            path = *rest == '/' ? "/" : folder;
            links++;
        }
    }
    bg_arena_free(scratch);
}
