/* The paths that a command depends on, found or not, as the kernel looks them up. */
#ifndef BG_OS_USES_H
#define BG_OS_USES_H

#include <stdint.h>

#include "core/util/map.h"
#include "core/util/text.h"

enum {
    BG_SOUGHT = 1,  /* It was looked up. So are the folders and links on the way to any path. */
    BG_READ = 2,    /* Its original content was read or executed. */
    BG_LISTED = 4,  /* Its names were read, or would have been if it had been there. */
    BG_WRITTEN = 8, /* It was made, changed or removed. */
    BG_TAKEN = 16,  /* It was given another name, so everything under it counts as used. */
};

typedef struct {
    const char *path;   /* an absolute path, in which only the last part can be a link */
    unsigned how;       /* BG_SOUGHT and the other flags */
    unsigned by_others; /* the flags in `how` that are not due to one of the `tools` */
    unsigned type;      /* S_IFREG or the like when first seen, or 0 if it was absent */
    int64_t changed;    /* its latest change when first seen, in ns since 1970 */
} bg_use;
typedef BG_LIST(bg_use) bg_uses;

/* A table holds one use for each path, and is empty when zeroed. */
typedef struct {
    bg_uses uses;
    bg_map index;
} bg_use_table;

/* Returns NULL where the table lacks the path. */
bg_use *bg_use_find(const bg_use_table *table, const char *path);
/* Adds a use, or its flags to those of an earlier one. The path is borrowed. */
void bg_use_merge(bg_use_table *table, bg_arena *arena, bg_use use);

/* One system call's path, as the command spelled it. */
typedef struct {
    const char *path; /* an absolute path */
    unsigned how;
    bool by_tool;
    bool keeps_link; /* A link at its end is not followed. */
} bg_lookup;

/* Records a lookup, and must come before the call has its effect. Kernel files are left out. */
void bg_use_path(bg_use_table *table, bg_arena *arena, bg_lookup lookup);

#endif
