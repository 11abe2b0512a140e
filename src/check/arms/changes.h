/* The files that a change touches, and whether a command's footprint meets them. */
#ifndef BG_CHECK_ARMS_CHANGES_H
#define BG_CHECK_ARMS_CHANGES_H

#include "check/cache/footprint.h"

/* The changed files, with paths from the top of the tree. A zeroed struct is empty. */
typedef struct {
    bg_strings files; /* A submodule counts as one file. */
    bg_map effects;   /* how each of the files and their folders is affected */
} bg_changes;

/* Describes `files`, which differ between the inventory `before` and the folder `after`. */
bg_changes bg_changes_between(bg_arena *arena, bg_strings files, const bg_inventory *before,
                              const char *after);
/* Whether the path is a changed file, lies within one, or is an added or removed folder. */
bool bg_is_changed(const bg_changes *changes, bg_arena *scratch, const char *path);
/* Whether any changed file lies within the path. */
bool bg_holds_change(const bg_changes *changes, const char *path);
/* Whether the change affects a command that used the path as the bg_use flags `how` say. */
bool bg_meets_change(const bg_changes *changes, const char *path, unsigned how);
/* Whether a path belongs to git's own folder, which differs between any two commits. */
bool bg_is_git_metadata(const char *path);

#endif
