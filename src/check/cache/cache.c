#include "check/cache/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/util/file.h"
#include "core/util/map.h"

#define BUILDS "builds"
/* This file marks a finished, released build. It holds the size, and its time is the last use. */
#define MARKER "kept"
/* These files hold lists of strings, each ending in a NUL. */
#define INVENTORY "inventory"
#define MANIFEST "manifest"
#define LOCK_ENDING ".benchgate-lock"

static const char *default_folder(bg_arena *arena)
{
    const char *xdg = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (xdg && *xdg == '/')
        return bg_path(arena, xdg, "benchgate");
    return home && *home ? bg_path(arena, home, ".cache/benchgate") : NULL;
}

int bg_cache_open(bg_cache *out, bg_arena *arena, const char *folder, double limit, bg_error *err)
{
    bool is_ours = !folder || !bg_exists(folder);
    if (!folder && !(folder = default_folder(arena)))
        return bg_fail(err, "HOME is not set, so there is no place for builds; pass --cache DIR");
    *out = (bg_cache){
        .folder = bg_path_resolve(arena, bg_path(arena, folder, BUILDS)),
        .limit = limit > 0 ? limit : 5 * 0x1p30,
    };
    /* Some CI services can only keep a cache that lies inside the checkout. */
    const char *ignore = bg_path(arena, out->folder, ".gitignore");
    if (bg_folder_make(arena, out->folder, err) < 0 ||
        (!bg_exists(ignore) && bg_file_replace(arena, ignore, (bg_bytes){"*\n", 2}, err) < 0))
        return bg_fail(err, "%s, or pass --cache DIR", err->message);
    /* The builds hold the project's source, which may be private. */
    chmod(out->folder, S_IRWXU);
    if (is_ours)
        chmod(folder, S_IRWXU);
    return 0;
}

/* Returns the lock's descriptor, or -1 with errno set. EWOULDBLOCK means that it is taken. */
static int try_lock(const char *path)
{
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (fd < 0)
        return -1;
    struct stat held, named;
    int cause = flock(fd, LOCK_EX | LOCK_NB) < 0 ? errno : 0;
    /* Trimming may have removed the file between our opening and our locking it. */
    if (!cause && (fstat(fd, &held) < 0 || stat(path, &named) < 0 || held.st_ino != named.st_ino))
        cause = EWOULDBLOCK;
    if (!cause)
        return fd;
    close(fd);
    errno = cause;
    return -1;
}

/* Reads the build's size. Returns false if the build is not finished. */
static bool read_marker(double *size, bg_arena *arena, const char *folder)
{
    bg_bytes text;
    bg_error ignored;
    if (bg_file_read(&text, arena, bg_path(arena, folder, MARKER), 1 << 20, &ignored) < 0)
        return false;
    *size = strtod(text.data, NULL);
    return true;
}

static bool read_list(bg_strings *out, bg_arena *arena, const char *folder, const char *name)
{
    bg_bytes list;
    bg_error ignored;
    if (bg_file_read(&list, arena, bg_path(arena, folder, name), 1 << 30, &ignored) < 0)
        return false;
    *out = bg_split_list(arena, list);
    return true;
}

static int write_list(bg_arena *arena, const char *folder, const char *name, bg_strings strings,
                      bg_error *err)
{
    bg_text list = {.arena = arena};
    bg_text_add_list(&list, strings);
    return bg_file_replace(arena, bg_path(arena, folder, name), bg_text_bytes(&list), err);
}

bool bg_slot_read(bg_strings *out, const bg_slot *slot, const char *name)
{
    return read_list(out, slot->arena, slot->folder, name);
}

int bg_slot_write(const bg_slot *slot, const char *name, bg_strings strings, bg_error *err)
{
    return write_list(slot->arena, slot->folder, name, strings, err);
}

bg_strings bg_memo_read(bg_arena *arena, const char *folder, const char *name)
{
    bg_strings memo = {0};
    if (folder || (folder = default_folder(arena)))
        read_list(&memo, arena, bg_path(arena, folder, BUILDS), name);
    return memo;
}

void bg_memo_write(bg_arena *arena, const char *folder, const char *name, bg_strings strings)
{
    bg_cache cache;
    bg_error ignored;
    if (bg_cache_open(&cache, arena, folder, 0, &ignored) == 0)
        write_list(arena, cache.folder, name, strings, &ignored);
}

/* The marker is removed, so that a slot whose user is killed counts as unfinished. */
static bool unpack(bg_slot *slot)
{
    bg_strings lines = {0};
    if (!read_marker(&slot->size, slot->arena, slot->folder) ||
        unlink(bg_path(slot->arena, slot->folder, MARKER)) < 0 ||
        !bg_slot_read(&lines, slot, INVENTORY) || !bg_slot_read(&slot->manifest, slot, MANIFEST))
        return false;
    slot->inventory = bg_inventory_from_lines(slot->arena, lines);
    return true;
}

static const char *folder_for(const bg_cache *cache, bg_arena *arena, uint64_t key, unsigned copy)
{
    key = bg_hash(key, cache->folder); /* Builds are of no use once the cache has moved. */
    return bg_format(arena, "%s/%016" PRIx64 "-%u", cache->folder, key, copy);
}

bool bg_cache_has(const bg_cache *cache, bg_arena *arena, uint64_t key)
{
    return bg_exists(bg_path(arena, folder_for(cache, arena, key, 0), MARKER));
}

int bg_cache_take(bg_slot *out, bg_arena *arena, const bg_cache *cache, uint64_t key, bg_error *err)
{
    for (unsigned copy = 0;; copy++) {
        const char *folder = folder_for(cache, arena, key, copy);
        int lock = try_lock(bg_format(arena, "%s" LOCK_ENDING, folder));
        if (lock < 0 && errno == EWOULDBLOCK)
            continue;
        if (lock < 0)
            return bg_fail(err, "cannot lock %s: %s; pass --cache a folder on a local disk", folder,
                           strerror(errno));

        *out = (bg_slot){.folder = folder,
                         .tree = bg_path(arena, folder, "tree"),
                         .arena = bg_arena_child(arena),
                         .lock = lock};
        out->finished = unpack(out);
        return 0;
    }
}

/* The marker goes first, so that being killed halfway leaves nothing that looks finished. */
static int remove_build(bg_arena *arena, const char *folder, bg_error *err)
{
    return bg_remove(bg_path(arena, folder, MARKER), err) < 0 ? -1 : bg_remove(folder, err);
}

int bg_slot_clear(bg_slot *slot, bg_error *err)
{
    slot->manifest = (bg_strings){0};
    if (remove_build(slot->arena, slot->folder, err) < 0 ||
        bg_folder_make(slot->arena, slot->folder, err) < 0)
        return -1;
    chmod(slot->folder, S_IRWXU);
    return 0;
}

int bg_slot_finish(bg_slot *slot, bg_error *err)
{
    if (bg_slot_write(slot, INVENTORY, bg_inventory_lines(slot->arena, &slot->inventory), err) <
            0 ||
        bg_slot_write(slot, MANIFEST, slot->manifest, err) < 0)
        return -1;
    slot->size = (double)bg_disk_usage(slot->folder);
    slot->finished = true;
    return 0;
}

void bg_slot_release(bg_slot *slot)
{
    if (slot->finished) {
        bg_text size = {.arena = slot->arena};
        bg_error ignored; /* The next check builds it again. */
        bg_text_addf(&size, "%.0f\n", slot->size);
        bg_file_replace(slot->arena, bg_path(slot->arena, slot->folder, MARKER),
                        bg_text_bytes(&size), &ignored);
    }
    if (slot->folder)
        close(slot->lock);
    bg_arena_free(slot->arena);
    *slot = (bg_slot){0};
}

void bg_slot_remember(bg_slot *slot, const char *key, const char *value)
{
    BG_PUSH(slot->arena, &slot->manifest, bg_format(slot->arena, "%s %s", key, value));
}

static const char *value_for(const char *line, const char *key)
{
    const char *rest = bg_after(line, key);
    return rest && *rest == ' ' ? rest + 1 : NULL;
}

void bg_slot_forget(bg_slot *slot, const char *key)
{
    size_t kept = 0;
    BG_EACH(const char *, line, slot->manifest)
        if (!value_for(*line, key))
            slot->manifest.items[kept++] = *line;
    slot->manifest.count = kept;
}

bg_strings bg_slot_recall(const bg_slot *slot, const char *key)
{
    bg_strings values = {0};
    BG_EACH(const char *, line, slot->manifest)
        if (value_for(*line, key))
            BG_PUSH(slot->arena, &values, value_for(*line, key));
    return values;
}

typedef struct {
    const char *folder, *lock;
    double size, used;
    bool finished;
} entry;

static int most_recent_first(const void *left, const void *right)
{
    double a = ((const entry *)left)->used, b = ((const entry *)right)->used;
    return (a < b) - (a > b);
}

static entry examine(bg_arena *scratch, const char *lock)
{
    entry build = {
        .folder = bg_copy_bytes(scratch, lock, strlen(lock) - strlen(LOCK_ENDING)),
        .lock = lock,
    };
    struct stat marker;
    build.finished = read_marker(&build.size, scratch, build.folder) &&
                     stat(bg_path(scratch, build.folder, MARKER), &marker) == 0;
    if (build.finished)
        build.used = (double)marker.st_mtim.tv_sec + (double)marker.st_mtim.tv_nsec / 1e9;
    return build;
}

void bg_cache_trim(const bg_cache *cache, bg_arena *scratch)
{
    bg_error ignored; /* A cache that cannot be trimmed still works. */
    bg_strings names = bg_names_in(scratch, cache->folder);
    BG_LIST(entry) builds = {0};
    BG_EACH(const char *, name, names)
        if (bg_ends_with(*name, LOCK_ENDING))
            BG_PUSH(scratch, &builds, examine(scratch, bg_path(scratch, cache->folder, *name)));
    if (builds.count)
        qsort(builds.items, builds.count, sizeof *builds.items, most_recent_first);

    /* Every trim examines every build, so small ones must not pile up under the size limit. */
    enum { MOST_BUILDS = 200 };
    double kept = 0;
    BG_EACH(const entry, build, builds) {
        if (build->finished && kept + build->size <= cache->limit &&
            build < builds.items + MOST_BUILDS) {
            kept += build->size;
            continue;
        }
        int lock = try_lock(build->lock);
        if (lock < 0)
            continue;
        /* A build that was in use when it was examined may have been released since. */
        if (examine(scratch, build->lock).used == build->used &&
            remove_build(scratch, build->folder, &ignored) == 0)
            unlink(build->lock);
        close(lock);
    }
}
