/*
 * CI services upload the cache, and share it with pull requests. So between checks it holds only
 * what git has, and what builds have made.
 */
#ifndef BG_CHECK_CACHE_PRIVACY_H
#define BG_CHECK_CACHE_PRIVACY_H

#include "check/cache/cache.h"
#include "runner/host.h"

/* These are keys in the manifest. Each value is a path in the tree. */
#define BG_COPIED "copied"       /* a file from the working tree, removed between checks */
#define BG_UNTRACKED "untracked" /* a copied or linked file that the commit lacks */
#define BG_DECRYPTED "decrypted" /* a file that a git filter changed in any way */

/* This key's value is a clause that says why the build's inputs are unknown. */
#define BG_UNPROVEN "unproven"

/* Takes the inventory of what a build has left, and notes what must not stay in the cache. */
int bg_slot_take_inventory(bg_slot *slot, const bg_host *host, bg_error *err);
/* Returns a clause that says why the build cannot be kept, or NULL if it can. */
const char *bg_why_not_kept(const bg_slot *slot);

/* Before a slot is released, removes all that is private, and all that benchmarks have added. */
void bg_slot_clean_out(bg_slot *slot);
/*
 * Copies the working tree's files back into a finished slot, and lists in *changed those that have
 * been edited since. Returns false if anything else is not as the build left it.
 */
bool bg_slot_restore(bg_strings *changed, bg_slot *slot, const char *working_tree,
                     const bg_host *host);

#endif
