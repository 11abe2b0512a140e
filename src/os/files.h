/* Nameless files, the kernel's files about processes, and the clock that stamps files. */
#ifndef BG_OS_FILES_H
#define BG_OS_FILES_H

#include <stdint.h>
#include <sys/stat.h>
#include <sys/types.h>

#include "core/util/text.h"

/* This path leads to the file of the running program. */
#define BG_OWN_PROGRAM "/proc/self/exe"
/* Tells whether running BG_OWN_PROGRAM would restart this program, with LD_PRELOAD obeyed. */
bool bg_can_restart(void);

typedef struct {
    char path[48];
} bg_descriptor_name;

/* Returns a path that opens a descriptor of `pid`. For 0, it is that of whoever opens the path. */
bg_descriptor_name bg_name_descriptor(pid_t pid, int fd);
/* Reads one of the files under /proc or /sys. One that is absent or unreadable is "". */
const char *bg_read_kernel_file(bg_arena *arena, const char *path);
/* Returns where a symbolic link leads, or "". */
const char *bg_link_target(bg_arena *arena, const char *path);
/* These return the file that a process runs and its current folder, or "" once it has ended. */
const char *bg_process_program(bg_arena *arena, pid_t pid);
const char *bg_process_folder(bg_arena *arena, pid_t pid);
/* Returns $TMPDIR, or "/tmp" where that is unset or empty. */
const char *bg_temporary_folder(void);
/* Makes a folder in $TMPDIR, and gives its resolved path. The caller removes it. */
int bg_make_temporary_folder(const char **out, bg_arena *arena, bg_error *err);

/* Opens an empty file in memory, or returns -1. No child inherits a descriptor from here. */
int bg_open_in_memory(const char *name);
/* Opens a read-only file of `content` that may be executed or loaded. The caller closes *fd. */
int bg_open_embedded(int *fd, const char *name, bg_bytes content, bg_error *err);

/* Returns ns since 1970 that lie after every file written so far, and before any later one. */
int64_t bg_next_file_time(void);
/* Returns, without waiting, a time that is not after any file written from now on. */
int64_t bg_file_time(void);
/* Returns when a file last changed. Unlike the time of modification, nobody can set this. */
int64_t bg_changed_at(const struct stat *file);
/* Returns bg_changed_at() of a path without following a link, or 0 where there is no file. */
int64_t bg_last_changed(const char *path);

#endif
