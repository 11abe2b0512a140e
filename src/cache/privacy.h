/*
 * CI services upload the cache, and share it with pull requests. So between checks it holds only
 * what git has, and what builds have made.
 */
#ifndef BG_CACHE_PRIVACY_H
#define BG_CACHE_PRIVACY_H

#include "cache/cache.h"
#include "runner/host.h"

/* Keys in the manifest, each for a path in the tree. */
#define BG_COPIED "copied"       /* from the working tree, and only lent to the slot */
#define BG_UNTRACKED "untracked" /* copied or linked, and not in the slot's commit at all */
#define BG_DECRYPTED "decrypted" /* or changed in any other way by a git filter */

/* This key's value is a clause on why nobody knows what the build has read. */
#define BG_UNPROVEN "unproven"

/* Takes the inventory of what a build has left, and notes what must not stay in the cache. */
int bg_slot_take_stock(bg_slot *slot, const bg_host *host, bg_error *err);
/* A clause that says why the build cannot be kept, or NULL. */
const char *bg_why_not_kept(const bg_slot *slot);

/* Before a slot is released, removes all that is private, and all that benchmarks have added. */
void bg_slot_clean_out(bg_slot *slot);
/*
 * Lends a finished slot its copied files again, and adds to *changed those that the working tree no
 * longer has as they were. False where anything else is not as the build left it.
 */
bool bg_slot_restore(bg_strings *changed, bg_slot *slot, const char *working_tree,
                     const bg_host *host);

#endif
