/*
 * Where head is built. That is the working tree, unless what lies around in it could make head
 * differ from the other arms by more than the change. Then it is a clean copy in the cache.
 */
#ifndef BG_ARMS_HEAD_H
#define BG_ARMS_HEAD_H

#include "arms/arms.h"

void bg_arms_warn(bg_arms *arms, bg_arena *arena, const char *text);
/* Builds an arm as its request says. */
int bg_arms_build_one(bg_arms *arms, bg_session *session, size_t arm, bg_error *err);

/* For before and after the other arms are built. Head's build must succeed. */
int bg_begin_head(bg_arms *arms, bg_session *session, bg_error *err);
int bg_finish_head(bg_arms *arms, bg_session *session, bg_error *err);

/* Whether head is the working tree itself, and a copy of it has not been tried yet. */
bool bg_arms_can_copy_head(const bg_arms *arms);
/* Builds a clean copy in its place. If that does not build, head stays, with a warning. */
int bg_arms_copy_head(bg_arms *arms, bg_session *session, const char *why, bg_error *err);
/* Goes back to the working tree. */
void bg_arms_drop_copy(bg_arms *arms, bg_session *session);
/* Likewise with a warning, for stored mode, where no other arm needs `link`. */
int bg_arms_return_to_tree(bg_arms *arms, bg_session *session, bg_error *err);
/* Makes the arms in the cache again what their builds left. */
int bg_arms_restore(bg_arms *arms, bg_session *session, bg_error *err);

#endif
