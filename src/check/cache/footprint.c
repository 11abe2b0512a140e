#include "check/cache/footprint.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/util/file.h"
#include "core/util/secrets.h"
#include "os/files.h"
#include "runner/activity.h"

/* Reading a larger file would take too long, so it counts as changed once it is touched. */
enum { LARGEST_DIGESTED = 256 << 20 };

void bg_footprint_add(bg_footprint *footprint, bg_arena *arena, bg_uses uses)
{
    BG_EACH(const bg_use, use, uses)
        bg_use_merge(&footprint->table, arena, *use);
}

/* These paths only describe the host or the moment. git repacks objects, but never alters one. */
static bool is_incidental(const char *path)
{
    return bg_path_within(path, "/run") || bg_equal(path, "/etc/hosts") ||
           bg_equal(path, "/etc/hostname") || bg_equal(path, "/etc/resolv.conf") ||
           strstr(path, "/.git/");
}

/* Returns a stamp that is quick to take, and that changes whenever the file does. */
static uint64_t stamp_of(bg_arena *scratch, const char *path)
{
    struct stat file;
    if (lstat(path, &file) < 0 || !S_ISREG(file.st_mode))
        return 0;
    return bg_hash(0, bg_format(scratch, "%ju %jd %" PRId64, (uintmax_t)file.st_ino,
                                (intmax_t)file.st_size, bg_changed_at(&file)));
}

/* Hashes what the use has seen of a path. Unlike a stamp, this is equal on another machine. */
static uint64_t state_of(bg_arena *scratch, const bg_use *use)
{
    struct stat file;
    if (lstat(use->path, &file) < 0)
        return 0;
    uint64_t state = file.st_mode & (S_IFMT | S_IXUSR);
    if (S_ISLNK(file.st_mode))
        return bg_hash(state, bg_link_target(scratch, use->path));
    if (S_ISREG(file.st_mode) && !(use->how & BG_READ))
        return state + ((uint64_t)file.st_size << 16);
    if (S_ISREG(file.st_mode))
        return state + (file.st_size > LARGEST_DIGESTED ? stamp_of(scratch, use->path)
                                                        : bg_digest_file(use->path, SIZE_MAX));
    bg_strings names = use->how & BG_LISTED ? bg_names_in(scratch, use->path) : (bg_strings){0};
    BG_EACH(const char *, name, names)
        state = bg_equal(*name, "__pycache__") ? state : bg_hash(state, *name);
    return state;
}

/* Files written outside the tree are tools' caches and logs, so they do not count as inputs. */
static bool is_checked(const bg_slot *slot, const bg_use *use)
{
    return !bg_path_within(use->path, slot->tree) && !(use->how & (BG_WRITTEN | BG_TAKEN)) &&
           !is_incidental(use->path);
}

static bg_map folders_written(bg_arena *arena, const bg_footprint *footprint)
{
    bg_map folders = {0};
    BG_EACH(const bg_use, use, footprint->table.uses)
        if (use->how & BG_WRITTEN)
            bg_map_put(arena, &folders, bg_path_folder(arena, use->path), 0);
    return folders;
}

/* The list starts with the doubt. Each other line is "=" and a row, or else describes a use. */
int bg_footprint_keep(const bg_footprint *footprint, const bg_slot *slot, const char *name,
                      const bg_host *host, bg_error *err)
{
    bg_arena *scratch = bg_arena_child(slot->arena);
    bg_map written = folders_written(scratch, footprint);
    bg_strings lines = {0};
    int status = 0;
    BG_PUSH(scratch, &lines, footprint->doubt ? footprint->doubt : "");
    BG_EACH(const char *, row, footprint->rows)
        BG_PUSH(scratch, &lines, bg_format(scratch, "=%s", *row));
    for (size_t i = 0; status == 0 && i < footprint->table.uses.count; i++) {
        bg_use use = footprint->table.uses.items[i];
        bool checked = is_checked(slot, &use);
        if (checked && bg_map_get(&written, use.path, NULL))
            use.how &= ~(unsigned)BG_LISTED;
        BG_PUSH(scratch, &lines,
                bg_format(scratch, "%x %x %x %" PRIx64 " %" PRIx64 " %s", use.how, use.by_others,
                          use.type, checked ? stamp_of(scratch, use.path) : 0,
                          checked ? state_of(scratch, &use) : 0, bg_mask(scratch, use.path)));
        status = bg_host_check(host, err);
    }
    status = status < 0 ? -1 : bg_slot_write(slot, name, lines, err);
    bg_arena_free(scratch);
    return status;
}

static bool recall_use(bg_footprint *out, bg_arena *arena, const bg_slot *slot, const char *line)
{
    enum { HOW, BY_OTHERS, TYPE, STAMP, STATE, FIELDS };
    uint64_t fields[FIELDS];
    char *rest = (char *)line;
    for (size_t i = 0; i < FIELDS; i++)
        fields[i] = strtoull(rest, &rest, 16);
    if (!bg_after(rest, " /"))
        return false;
    bg_use use = {bg_copy(arena, rest + 1), (unsigned)fields[HOW], (unsigned)fields[BY_OTHERS],
                  (unsigned)fields[TYPE], 0};
    bg_use_merge(&out->table, arena, use);
    if (!is_checked(slot, &use))
        return true;
    bg_arena *scratch = bg_arena_child(arena);
    bool holds = (fields[STAMP] && fields[STAMP] == stamp_of(scratch, use.path)) ||
                 fields[STATE] == state_of(scratch, &use);
    bg_arena_free(scratch);
    return holds;
}

bool bg_footprint_recall(bg_footprint *out, bg_arena *arena, const bg_slot *slot, const char *name,
                         const bg_host *host)
{
    bg_strings lines;
    *out = (bg_footprint){0};
    if (!bg_slot_read(&lines, slot, name) || !lines.count)
        return false;
    out->doubt = *lines.items[0] ? bg_copy(arena, lines.items[0]) : NULL;
    for (size_t i = 1; i < lines.count; i++) {
        if (*lines.items[i] == '=')
            BG_PUSH(arena, &out->rows, bg_copy(arena, lines.items[i] + 1));
        else if (!recall_use(out, arena, slot, lines.items[i]) || bg_host_stopped(host))
            return false;
    }
    return true;
}
