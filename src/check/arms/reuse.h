/* Decides from a build's footprint how much must be built again after a change. */
#ifndef BG_CHECK_ARMS_REUSE_H
#define BG_CHECK_ARMS_REUSE_H

#include "check/arms/changes.h"

/* Lists the exact tools, which track all their inputs and so never leave a product stale. */
bg_strings bg_exact_tools(void);

typedef enum {
    BG_BUILD_NOTHING,     /* The build used nothing that has changed. */
    BG_BUILD_INCREMENTAL, /* Only exact tools used it, so an incremental build will do. */
    BG_BUILD_CLEAN,
} bg_build_need;

/* `build` is the footprint of a build in `tree`, made before the changes. */
bg_build_need bg_need_after(const bg_changes *changes, const bg_footprint *build, const char *tree);
/* Whether an incremental build has read every changed file that the earlier build had read. */
bool bg_rebuild_read_changes(const bg_changes *changes, const bg_footprint *earlier,
                             const bg_footprint *rebuild, const char *tree);

#endif
