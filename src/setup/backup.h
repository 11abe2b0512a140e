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

/*
 * Start with `bg_backup backup = {.arena = arena}`. It is in memory, so none is ever left behind.
 */
typedef struct {
    bg_arena *arena;
    BG_LIST(bg_saved_file) files;
    bg_map index;
    size_t size;
} bg_backup;

/* Paths here are absolute. This adds a regular file, unless it or the backup is too large. */
void bg_backup_add(bg_backup *backup, const char *path);
/* Adds a project's files, the nearest first, without build folders and other people's code. */
void bg_backup_add_project(bg_backup *backup, const char *root);
/* NULL unless the backup has the file, and its content is now another. */
const bg_saved_file *bg_backup_find_changed(const bg_backup *backup, const char *path);
/* Writes a saved file to `path`, with its mode and time. */
int bg_backup_write(bg_arena *arena, const bg_saved_file *file, const char *path, bg_error *err);

#endif
