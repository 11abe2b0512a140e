/* What a build's footprint proves about building again after a change. */
#ifndef BG_ARMS_REUSE_H
#define BG_ARMS_REUSE_H

#include "arms/changes.h"

/* The programs that know all the inputs of what they make, and so never leave it stale. */
bg_strings bg_exact_tools(void);

typedef enum {
    BG_BUILD_HOLDS,  /* It met nothing that has changed. */
    BG_BUILD_ON_TOP, /* Only exact tools did. */
    BG_BUILD_FROM_NOTHING,
} bg_build_need;

/* `build` is of a build in `tree`, which has yet to see the changes. */
bg_build_need bg_need_after(const bg_changes *changes, const bg_footprint *build, const char *tree);
/* Whether a build on top has read every changed file that the earlier build had read. */
bool bg_took_in(const bg_changes *changes, const bg_footprint *earlier, const bg_footprint *on_top,
                const char *tree);

#endif
