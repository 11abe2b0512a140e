#ifndef BG_ARMS_STALE_H
#define BG_ARMS_STALE_H

#include "arms/arms.h"

/*
 * For a head that was built in the working tree: a clause on an old file there that its build may
 * have relied on, though a clean checkout lacks it. NULL where there is none.
 */
const char *bg_why_stale(const bg_arms *arms, const bg_session *session);

#endif
