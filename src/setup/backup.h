/* Copies of the user's files, so that a trial can put back those that it overwrites. */
#ifndef BG_SETUP_BACKUP_H
#define BG_SETUP_BACKUP_H

#include <sys/stat.h>

#include "util/map.h"
#include "util/text.h"

typedef struct {
    const char *path;
    bg_bytes content;
    struct stat status;
} bg_saved_file;

/* Start with `bg_backup backup = {.arena = arena}`. It is in memory, so none is ever left behind.
 */
typedef struct {
    bg_arena *arena;
    BG_LIST(bg_saved_file) files;
    bg_map index;
    size_t size;
} bg_backup;

/* Paths here are absolute. This adds a regular file, unless it or the backup is too large. */
void bg_backup_add(bg_backup *backup, const char *path);
/* Adds the files in a folder, but not those in its subfolders. */
void bg_backup_add_folder(bg_backup *backup, const char *folder);
/* Puts a file back with its mode and time, and sets *changed if it had to. */
int bg_backup_restore(bool *changed, const bg_backup *backup, const char *path, bg_error *err);

#endif
