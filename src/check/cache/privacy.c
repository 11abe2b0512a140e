#include "check/cache/privacy.h"

#include <ctype.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "check/cache/copy.h"
#include "core/util/file.h"
#include "core/util/secrets.h"
#include "os/files.h"
#include "runner/activity.h"

/* Only this file uses these keys of the manifest. */
#define COPY_DIGEST "lent" /* a copied file's digest, a space and its path */
#define LEAKED "leaked"    /* a product that holds a secret, or is a copy of an untracked file */

static const char *describe_copy(bg_arena *arena, const char *tree, const char *path)
{
    const char *place = bg_path(arena, tree, path), *target = bg_link_target(arena, place);
    struct stat file;
    bool is_executable = !*target && stat(place, &file) == 0 && file.st_mode & S_IXUSR;
    uint64_t digest = *target ? bg_hash(0, target) : bg_digest_file(place, SIZE_MAX);
    return bg_format(arena, "%016" PRIx64 " %s", digest + is_executable, path);
}

/* Returns the first of the values that a regular file holds, or NULL. */
static const char *find_in_file(const char *path, bg_strings values)
{
    struct stat file;
    if (!values.count || lstat(path, &file) < 0 || !S_ISREG(file.st_mode))
        return NULL;
    size_t size = (size_t)file.st_size;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    void *content = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    const char *found = NULL;
    for (size_t i = 0; content != MAP_FAILED && !found && i < values.count; i++)
        if (memmem(content, size, values.items[i], strlen(values.items[i])))
            found = values.items[i];
    if (content != MAP_FAILED)
        munmap(content, size);
    if (fd >= 0)
        close(fd);
    return found;
}

/* A slot's files after a build, by where they come from. The paths are absolute. */
typedef struct {
    bg_strings committed, made;
    bg_strings secrets; /* the secrets that are still searched for */
} slot_files;

/* Lists each secret, both as it is and percent-encoded as in a URL. */
static bg_strings sought_secrets(bg_arena *arena)
{
    bg_strings secrets = bg_secret_values(), sought = {0};
    BG_EACH(const char *, value, secrets) {
        bg_text encoded = {.arena = arena};
        for (const unsigned char *at = (const unsigned char *)*value; *at; at++)
            bg_text_addf(&encoded, isalnum(*at) || strchr("-._~", *at) ? "%c" : "%%%02X", *at);
        bg_strings_add_once(arena, &sought, *value);
        bg_strings_add_once(arena, &sought, encoded.data);
    }
    return sought;
}

static slot_files classify_files(bg_arena *arena, const bg_slot *slot, const bg_inventory *before)
{
    slot_files all = {.secrets = sought_secrets(arena)};
    bg_map is_copied = {0};
    bg_map_put_all(arena, &is_copied, bg_slot_recall(slot, BG_COPIED));
    BG_PUSH(arena, &all.made, bg_path(arena, slot->tree, ".git/config"));
    BG_EACH(const bg_inventory_entry, file, slot->inventory.files) {
        const bg_inventory_entry *old = bg_inventory_find(before, file->path);
        const char *place = bg_path(arena, slot->tree, file->path);
        if (bg_map_get(&is_copied, file->path, NULL))
            continue;
        if (bg_equal(file->stamp, BG_FOLDER_STAMP)) {
            /* An inventory leaves .git out, but a clone keeps its URL there. */
            if (file->built)
                BG_PUSH(arena, &all.made, bg_path(arena, place, ".git/config"));
        } else if (!old || !bg_equal(old->stamp, file->stamp)) {
            BG_PUSH(arena, &all.made, place);
        } else if (!file->built) {
            BG_PUSH(arena, &all.committed, place);
        }
    }
    return all;
}

static bool is_committed(const slot_files *all, const char *value)
{
    BG_EACH(const char *, path, all->committed)
        if (find_in_file(*path, (bg_strings){&value, 1, 0}))
            return true;
    return false;
}

/* A value that git has anyway, such as a test database's password, is not sought any further. */
static bool holds_secret(slot_files *all, const char *path)
{
    for (const char *found; (found = find_in_file(path, all->secrets));) {
        if (!is_committed(all, found))
            return true;
        size_t at = 0;
        while (all->secrets.items[at] != found)
            at++;
        all->secrets.items[at] = all->secrets.items[--all->secrets.count];
    }
    return false;
}

/* Returns a key that is equal for equal files, or NULL for an empty file, which leaks nothing. */
static const char *content_key(bg_arena *arena, const char *path)
{
    /* The start of a file will do, since a false match only keeps a build out of the cache. */
    enum { DIGESTED_BYTES = 1 << 16 };
    struct stat file;
    return lstat(path, &file) == 0 && S_ISREG(file.st_mode) && file.st_size
               ? bg_format(arena, "%" PRIx64, bg_digest_file(path, DIGESTED_BYTES))
               : NULL;
}

static void note_leaks(bg_slot *slot, const bg_inventory *before)
{
    bg_arena *scratch = bg_arena_child(slot->arena);
    slot_files all = classify_files(scratch, slot, before);
    bg_strings paths = bg_slot_recall(slot, BG_UNTRACKED);
    bg_map untracked = {0};
    BG_EACH(const char *, path, paths) {
        const char *key =
            content_key(scratch, bg_path_resolve(scratch, bg_path(scratch, slot->tree, *path)));
        if (key)
            bg_map_put(scratch, &untracked, key, 0);
    }
    BG_EACH(const char *, path, all.made) {
        const char *key = untracked.count ? content_key(scratch, *path) : NULL;
        const char *inside = bg_path_within(*path, slot->tree);
        if ((key && bg_map_get(&untracked, key, NULL)) || holds_secret(&all, *path))
            bg_slot_remember(slot, LEAKED, inside);
    }
    bg_arena_free(scratch);
}

/* Reading large files takes long, so it is done in chores, which a deadline can stop. */
typedef struct {
    bg_slot *slot;
    const bg_inventory *before;
    const char *working_tree;
} chore_request;

static int examine(bg_strings *manifest, bg_arena *arena, void *context, bg_error *err)
{
    (void)err;
    const chore_request *o = context;
    bg_slot *slot = o->slot;
    bg_strings copied = bg_slot_recall(slot, BG_COPIED);
    bg_slot_forget(slot, COPY_DIGEST);
    BG_EACH(const char *, path, copied) {
        const bg_inventory_entry *file = bg_inventory_find(&slot->inventory, *path);
        if (file && !bg_equal(file->stamp, BG_FOLDER_STAMP))
            bg_slot_remember(slot, COPY_DIGEST, describe_copy(arena, slot->tree, *path));
    }
    note_leaks(slot, o->before);
    *manifest = slot->manifest;
    return 0;
}

int bg_slot_take_inventory(bg_slot *slot, const bg_host *host, bg_error *err)
{
    bg_inventory before = slot->inventory;
    slot->inventory = bg_take_inventory(slot->arena, slot->tree, &before);
    bg_forked_task chore = {examine, .context = &(chore_request){slot, .before = &before}};
    return bg_host_run_forked(&slot->manifest, slot->arena, host, chore, err);
}

const char *bg_why_not_kept(const bg_slot *slot)
{
    /* Nobody can tell what a build has made of a decrypted file. */
    bg_strings decrypted = bg_slot_recall(slot, BG_DECRYPTED),
               leaked = bg_slot_recall(slot, LEAKED);
    bg_strings unproven = bg_slot_recall(slot, BG_UNPROVEN);
    if (unproven.count)
        return *unproven.items;
    if (decrypted.count)
        return bg_format(slot->arena, "a git filter may have decrypted %s", *decrypted.items);
    return leaked.count ? bg_format(slot->arena, "it wrote a secret or an untracked file to %s",
                                    *leaked.items)
                        : NULL;
}

/*
 * Removes the files listed under `key`, and returns whether all are gone. Folders stay, since they
 * may hold committed files.
 */
static bool remove_all(const bg_slot *slot, const char *key)
{
    bg_strings paths = bg_slot_recall(slot, key), files = {0};
    BG_EACH(const char *, path, paths) {
        struct stat file;
        if (lstat(bg_path(slot->arena, slot->tree, *path), &file) == 0 && !S_ISDIR(file.st_mode))
            BG_PUSH(slot->arena, &files, *path);
    }
    bg_error stuck;
    return bg_remove_within(slot->arena, files, slot->tree, &stuck) == 0;
}

/* Restoring a tree ignores bookkeeping files, so a benchmark may have left a secret in one. */
static bool has_secret_in_bookkeeping(const bg_slot *slot)
{
    bg_strings secrets = sought_secrets(slot->arena);
    BG_EACH(const bg_inventory_entry, file, slot->inventory.files)
        if (secrets.count && bg_is_bookkeeping(file->path) &&
            !bg_is_untouched(slot->arena, &slot->inventory, slot->tree, file->path) &&
            find_in_file(bg_path(slot->arena, slot->tree, file->path), secrets))
            return true;
    return false;
}

/* Removes all but the checked-out files, since a stopped check may have no time to trim. */
static void remove_all_that_was_made(const bg_slot *slot)
{
    bg_inventory now = bg_take_inventory(slot->arena, slot->tree, &slot->inventory);
    bg_error stuck;
    BG_EACH(const bg_inventory_entry, file, now.files)
        if (file->built ||
            !bg_equal(file->stamp, bg_inventory_find(&slot->inventory, file->path)->stamp))
            bg_remove(bg_path(slot->arena, slot->tree, file->path), &stuck);
    bg_remove(bg_path(slot->arena, slot->tree, ".git"), &stuck);
    remove_all(slot, LEAKED);
}

void bg_slot_clean_out(bg_slot *slot)
{
    bool is_kept = slot->finished && !bg_why_not_kept(slot) && !has_secret_in_bookkeeping(slot) &&
                   bg_restore_tree(slot->arena, &slot->inventory, slot->tree);
    if (!is_kept && slot->inventory.files.count)
        remove_all_that_was_made(slot);
    remove_all(slot, BG_DECRYPTED);
    slot->finished = remove_all(slot, BG_COPIED) && is_kept;
}

static int copy_again(bg_strings *changed, bg_arena *arena, void *context, bg_error *err)
{
    const chore_request *o = context;
    bg_strings digests = bg_slot_recall(o->slot, COPY_DIGEST);
    BG_EACH(const char *, digest, digests) {
        const char *space = strchr(*digest, ' '), *path = space ? space + 1 : "";
        const bg_inventory_entry *file = bg_inventory_find(&o->slot->inventory, path);
        if (!file)
            return bg_fail(err, "the inventory lacks %s", path);
        if (!bg_equal(*digest, describe_copy(arena, o->working_tree, path)))
            BG_PUSH(arena, changed, path);
        else if (bg_copy_changes(arena, (bg_strings){&path, 1, 0}, o->working_tree, o->slot->tree,
                                 err) < 0)
            return -1;
        else
            bg_restore_time(arena, file, o->slot->tree);
    }
    return 0;
}

bool bg_slot_restore(bg_strings *changed, bg_slot *slot, const char *working_tree,
                     const bg_host *host)
{
    bg_forked_task chore = {copy_again,
                            .context = &(chore_request){slot, .working_tree = working_tree}};
    bg_error why; /* A clean build either avoids this error or reports it. */
    *changed = (bg_strings){0};
    if (bg_slot_recall(slot, COPY_DIGEST).count &&
        bg_host_run_forked(changed, slot->arena, host, chore, &why) < 0)
        return false;
    BG_EACH(const char *, path, *changed)
        ((bg_inventory_entry *)bg_inventory_find(&slot->inventory, *path))->stamp = NULL;
    return bg_restore_tree(slot->arena, &slot->inventory, slot->tree);
}
