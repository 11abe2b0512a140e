/* The paths that a command depends on, found or not, as the kernel looks them up. */
#ifndef BG_OS_USES_H
#define BG_OS_USES_H

#include <stdint.h>

#include "util/map.h"
#include "util/text.h"

enum {
    BG_SOUGHT = 1,  /* It was looked up. So are the folders and links on the way to any path. */
    BG_READ = 2,    /* What it held at first was opened or run. */
    BG_LISTED = 4,  /* Its names were read, or would have been if it had been there. */
    BG_WRITTEN = 8, /* It was made, changed or removed. */
    BG_TAKEN = 16,  /* It was given another name, with all that it holds. */
};

typedef struct {
    const char *path;   /* absolute; only its last part can be a link */
    unsigned how;       /* those flags */
    unsigned by_others; /* those of them that are not due to one of the observation's `tools` */
    unsigned type;      /* S_IFREG and so on when it was first seen, or 0 if it was not there */
    int64_t changed;    /* when it last had, by then, in ns since 1970 */
} bg_use;
typedef BG_LIST(bg_use) bg_uses;

/* One use for each path. Empty when zeroed. */
typedef struct {
    bg_uses uses;
    bg_map index;
} bg_use_table;

/* NULL where the table lacks the path. */
bg_use *bg_use_find(const bg_use_table *table, const char *path);
/* Adds a use, or its flags to those of an earlier one. The path is borrowed. */
void bg_use_merge(bg_use_table *table, bg_arena *arena, bg_use use);

/* One system call's path, as the command spelled it. */
typedef struct {
    const char *path; /* absolute */
    unsigned how;
    bool by_tool;
    bool keeps_link; /* A link at its end is not followed. */
} bg_lookup;

/* Call it before the system call has its effect. The kernel's own files are left out. */
void bg_use_path(bg_use_table *table, bg_arena *arena, bg_lookup lookup);

#endif
