/* Files that have no name in a folder, and the clock that stamps files. */
#ifndef BG_OS_FILES_H
#define BG_OS_FILES_H

#include <stdint.h>
#include <sys/stat.h>
#include <sys/types.h>

#include "util/text.h"

/* Leads to the file of the running program. */
#define BG_OWN_PROGRAM "/proc/self/exe"
/* Whether running BG_OWN_PROGRAM would start this program again, with LD_PRELOAD obeyed. */
bool bg_can_restart(void);

/* Returned by value, like bg_label. */
typedef struct {
    char path[48];
} bg_descriptor_name;

/* A path that opens a descriptor of the process `pid`, or for 0 of whichever process uses it. */
bg_descriptor_name bg_name_descriptor(pid_t pid, int fd);
/* Where a symbolic link leads, or "". */
const char *bg_link_target(bg_arena *arena, const char *path);
/* The file that a process runs, and its current folder; "" once it has ended. */
const char *bg_process_program(bg_arena *arena, pid_t pid);
const char *bg_process_folder(bg_arena *arena, pid_t pid);

enum { BG_LARGE_PIPE = 1 << 20 };
/* As pipe(), but it holds that much if the system allows, and reading from it never waits. */
int bg_open_large_pipe(int ends[2]);
/* An empty file in memory, or -1. Like the other descriptors here, it is not inherited. */
int bg_open_in_memory(const char *name);
/* A read-only file that holds `content` and may be executed or loaded. The caller closes *fd. */
int bg_open_embedded(int *fd, const char *name, bg_bytes content, bg_error *err);

/* A time, in ns since 1970, that is after every file written so far and before any later one. */
int64_t bg_next_file_time(void);
/* A time that is not after any file written from now on. It takes no waiting. */
int64_t bg_file_time(void);
/* When a file last changed, by that clock. Unlike its time of modification, nobody can set this. */
int64_t bg_changed_at(const struct stat *file);
/* Likewise, following no link; 0 where there is no such file. */
int64_t bg_last_changed(const char *path);

#endif
