/* What a checkout in the cache lacks of the working tree, and what that means for its build. */
#ifndef BG_ARMS_CHANGES_H
#define BG_ARMS_CHANGES_H

#include "cache/cache.h"
#include "git/git.h"

/*
 * The files in which the working tree may differ from a commit, with those inside submodules.
 * Whatever builds and benchmarks are known to write, since they did so in `other`, is left out.
 */
int bg_working_changes(bg_strings *out, bg_arena *arena, bg_repo *repo, const char *commit,
                       const bg_slot *other, bg_error *err);

typedef enum {
    BG_NEEDS_CLEAN_BUILD,
    BG_NEEDS_PROOF, /* an incremental build will do, if it is seen to make something */
    BG_NEEDS_NO_MORE,
} bg_build_need;

/* What it takes to trust a slot's build, once a path has been changed in the working tree. */
bg_build_need bg_need_after_change(bg_arena *arena, const bg_slot *slot, const char *working_tree,
                                   const char *path);

#endif
