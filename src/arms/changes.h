/* The files that a change touches, and whether a command's footprint meets them. */
#ifndef BG_ARMS_CHANGES_H
#define BG_ARMS_CHANGES_H

#include "cache/footprint.h"

/* Empty when zeroed. Paths start at the top of the tree. */
typedef struct {
    bg_strings files; /* a submodule is one */
    bg_map effects;   /* on those, and on their folders */
} bg_changes;

/* The files differ between what `before` has and what the folder `after` holds. */
bg_changes bg_changes_between(bg_arena *arena, bg_strings files, const bg_inventory *before,
                              const char *after);
/* Whether the path is one of the files, lies within one, or is a folder that comes or goes. */
bool bg_is_changed(const bg_changes *changes, bg_arena *scratch, const char *path);
/* Whether any of the files lies within the path. */
bool bg_holds_change(const bg_changes *changes, const char *path);
/* Whether a command that used a path in those ways would have met with the change. */
bool bg_meets_change(const bg_changes *changes, const char *path, unsigned how);
/* Whether a path belongs to git's own folder, which differs between any two commits. */
bool bg_is_gits(const char *path);

#endif
