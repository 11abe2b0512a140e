#include "check/arms/links.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/util/file.h"

int bg_links_gather(bg_links *out, bg_arena *arena, const char *working_tree,
                    const bg_suite_file *own, const bg_suite_file *head, bg_error *err)
{
    *out = (bg_links){.working_tree = working_tree};
    BG_EACH(const char *, link, head->link) {
        if (!bg_exists(bg_path(arena, working_tree, *link)))
            return bg_fail(err,
                           "`link` names %s, which the working tree lacks; create it first, "
                           "or take it out of the suite",
                           *link);
        bg_strings_add_once(arena, &out->paths, *link);
    }
    BG_EACH(const char *, link, own->link)
        if (bg_exists(bg_path(arena, working_tree, *link)))
            bg_strings_add_once(arena, &out->paths, *link);
    return 0;
}

bool bg_is_linked(bg_strings links, const char *path)
{
    BG_EACH(const char *, link, links)
        if (path && bg_path_within(path, *link))
            return true;
    return false;
}

/* If the arm has the folder too, it keeps its own files, and only those it lacks are linked. */
static int link_missing(bg_arena *arena, const char *source, const char *target, bg_error *err)
{
    struct stat there;
    if (lstat(target, &there) < 0) {
        if (bg_folder_make(arena, bg_path_folder(arena, target), err) < 0)
            return -1;
        if (symlink(source, target) < 0)
            return bg_fail(err, "cannot link %s: %s; check the cache's permissions", target,
                           strerror(errno));
        return 0;
    }
    bg_strings names = {0};
    if (S_ISDIR(there.st_mode) && bg_is_folder(source) &&
        bg_folder_list(&names, arena, source, err) < 0)
        return -1;
    BG_EACH(const char *, name, names)
        if (link_missing(arena, bg_path(arena, source, *name), bg_path(arena, target, *name), err) <
            0)
            return -1;
    return 0;
}

int bg_links_make(bg_links links, bg_arena *arena, const char *root, bg_error *err)
{
    BG_EACH(const char *, link, links.paths) {
        const char *target = bg_path(arena, root, *link);
        /* Inside a folder that is linked already, the target is the user's own file. */
        const char *folder = bg_path_resolve(arena, bg_path_folder(arena, target));
        if (bg_path_within(folder, root) &&
            link_missing(arena, bg_path(arena, links.working_tree, *link), target, err) < 0)
            return -1;
    }
    return 0;
}

const char *bg_links_stamp(bg_links links, bg_arena *arena)
{
    bg_arena *scratch = bg_arena_child(arena);
    bg_strings files = {0};
    BG_EACH(const char *, link, links.paths)
        bg_files_under(&files, scratch,
                       bg_path_resolve(scratch, bg_path(scratch, links.working_tree, *link)));

    uint64_t stamp = bg_hash(0, links.paths.count ? links.working_tree : NULL);
    BG_EACH(const char *, path, files) {
        struct stat file;
        /* Python writes bytecode whenever it imports, which is no change to an input. */
        if (!strstr(*path, "/__pycache__/") && stat(*path, &file) == 0)
            stamp = bg_hash(stamp,
                            bg_format(scratch, "%s %lld %lld.%ld", *path, (long long)file.st_size,
                                      (long long)file.st_mtim.tv_sec, file.st_mtim.tv_nsec));
    }
    bg_arena_free(scratch);
    return bg_format(arena, "%016" PRIx64 "\n", stamp);
}
