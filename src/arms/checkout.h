/* Filling a slot with a commit's files, as the working tree would have them. */
#ifndef BG_ARMS_CHECKOUT_H
#define BG_ARMS_CHECKOUT_H

#include "cache/cache.h"
#include "project/session.h"

/* Leaves room for `links`, which are paths from the project root. */
int bg_check_out(bg_slot *slot, bg_session *session, const char *commit, bg_strings links,
                 bg_error *err);
/* Whether the working tree has gained a submodule that the slot's checkout had to do without. */
bool bg_checkout_is_outdated(const bg_slot *slot, const bg_session *session);
/* The submodules and Git LFS files that the checkout lacks. Nothing may turn out to need them. */
bg_gaps bg_checkout_gaps(const bg_slot *slot);

#endif
