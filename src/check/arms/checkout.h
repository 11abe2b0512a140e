/* Fills a slot with a commit's files, as the working tree would have them. */
#ifndef BG_CHECK_ARMS_CHECKOUT_H
#define BG_CHECK_ARMS_CHECKOUT_H

#include "check/cache/cache.h"
#include "project/session.h"

/* `links` are paths from the project root. A missing file among them is left for the link. */
int bg_check_out(bg_slot *slot, bg_session *session, const char *commit, bg_strings links,
                 bg_error *err);
/* Whether the working tree has gained a submodule that the slot's checkout had to do without. */
bool bg_checkout_is_outdated(const bg_slot *slot, const bg_session *session);
/* Lists the submodules and Git LFS files that the checkout lacks, and may not need. */
bg_unfetched_paths bg_checkout_gaps(const bg_slot *slot);

#endif
