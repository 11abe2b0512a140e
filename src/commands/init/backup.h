/* Copies of the user's files, so that a trial can put back those that it overwrites. */
#ifndef BG_COMMANDS_INIT_BACKUP_H
#define BG_COMMANDS_INIT_BACKUP_H

#include <sys/stat.h>

#include "core/util/map.h"
#include "core/util/text.h"

typedef struct {
    const char *path;
    bg_bytes content;
    struct stat status;
} bg_saved_file;

/* A backup is kept in memory, so it is never left behind. Start with `{.arena = arena}`. */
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
/* Returns the saved file if its content has changed since it was saved, and otherwise NULL. */
const bg_saved_file *bg_backup_find_changed(const bg_backup *backup, const char *path);
/* Writes a saved file to `path`, with its mode and time. */
int bg_backup_write(bg_arena *arena, const bg_saved_file *file, const char *path, bg_error *err);

#endif
