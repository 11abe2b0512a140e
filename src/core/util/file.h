/* Files, folders and paths. */
#ifndef BG_CORE_UTIL_FILE_H
#define BG_CORE_UTIL_FILE_H

#include <stdint.h>

#include "core/util/text.h"

/* Joins the two. Returns `name` itself if it is absolute, or if the folder is "" or NULL. */
const char *bg_path(bg_arena *arena, const char *folder, const char *name);
/* Removes ".", ".." and doubled or final slashes, without looking at any file. */
const char *bg_path_tidy(bg_arena *arena, const char *path);
const char *bg_path_folder(bg_arena *arena, const char *path);
const char *bg_path_name(const char *path);
/* Returns `path` relative to `folder`: "" if they are the same, and NULL if it lies outside. */
const char *bg_path_within(const char *path, const char *folder);
/* Makes a path absolute, and resolves its links as far as it exists. */
const char *bg_path_resolve(bg_arena *arena, const char *path);

bool bg_exists(const char *path);
bool bg_is_folder(const char *path);

/* Reads a file of at most `limit` bytes. It never waits, so a pipe is an error. */
int bg_file_read(bg_bytes *out, bg_arena *arena, const char *path, size_t limit, bg_error *err);
/* Reads a file that the user named, which may be a pipe or "-". An interrupt ends the wait. */
int bg_operand_read(bg_bytes *out, bg_arena *arena, const char *path, size_t limit, bg_error *err);
/*
 * Replaces a file whole or not at all, making its folder if need be. A device or pipe is simply
 * written to, and a symbolic link is followed.
 */
int bg_file_replace(bg_arena *arena, const char *path, bg_bytes content, bg_error *err);
/* Fails if bg_file_replace() would, so that a bad path is reported before a long run. */
int bg_file_check_writable(bg_arena *arena, const char *path, bg_error *err);
/* On failure, returns -1 with errno set. */
int bg_write_all(int fd, const void *data, size_t size);

/* Lists the names in a folder, sorted. A folder that does not exist has none. */
int bg_folder_list(bg_strings *out, bg_arena *arena, const char *path, bg_error *err);
/* Returns the sorted names in a folder, or none if it cannot be read. */
bg_strings bg_names_in(bg_arena *arena, const char *folder);
/* Appends `path`, or for a folder all the readable files in it but .git. Follows no link. */
void bg_files_under(bg_strings *out, bg_arena *arena, const char *path);
int bg_folder_make(bg_arena *arena, const char *path, bg_error *err);
/* Makes a folder and waits to lock it, if the file system has locks. The caller closes *lock. */
int bg_folder_lock(int *lock, bg_arena *arena, const char *path, bg_error *err);
/* Removes a file or a whole tree, read-only parts included. Follows no link. */
int bg_remove(const char *path, bg_error *err);
uint64_t bg_disk_usage(const char *path);

#endif
