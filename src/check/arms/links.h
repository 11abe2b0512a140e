/* Implements `link`: symbolic links that give other arms the working tree's untracked inputs. */
#ifndef BG_CHECK_ARMS_LINKS_H
#define BG_CHECK_ARMS_LINKS_H

#include "project/suite/suite.h"

typedef struct {
    const char *working_tree; /* the working tree's project root */
    bg_strings paths;         /* the linked paths, from that root */
} bg_links;

/* Gathers the links of the arm's suite and of head's. Fails if head names a missing path. */
int bg_links_gather(bg_links *out, bg_arena *arena, const char *working_tree,
                    const bg_suite_file *own, const bg_suite_file *head, bg_error *err);
/* Makes the symbolic links under an arm's project root. Whatever is there already stays. */
int bg_links_make(bg_links links, bg_arena *arena, const char *root, bg_error *err);
/* Whether one of `links` is or contains `path`, which starts where they do and may be NULL. */
bool bg_is_linked(bg_strings links, const char *path);
/* Returns a line of text that changes whenever a linked file does. */
const char *bg_links_stamp(bg_links links, bg_arena *arena);

#endif
