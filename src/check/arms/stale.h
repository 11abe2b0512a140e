/* Finds old files in the working tree that may have affected head's build. */
#ifndef BG_CHECK_ARMS_STALE_H
#define BG_CHECK_ARMS_STALE_H

#include "check/arms/arms.h"

/*
 * Returns a clause on an old file that head's build in the working tree may have relied on, though
 * a clean checkout lacks it. Returns NULL if there is none.
 */
const char *bg_why_stale(const bg_arms *arms, const bg_session *session);

#endif
