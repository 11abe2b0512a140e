/*
 * Chooses where head is built. That is the working tree, unless stray files there could make head
 * differ from the other arms by more than the change. Then it is a clean copy in the cache.
 */
#ifndef BG_CHECK_ARMS_HEAD_H
#define BG_CHECK_ARMS_HEAD_H

#include "check/arms/arms.h"

void bg_arms_warn(bg_arms *arms, bg_arena *arena, const char *text);
/* Builds an arm as its request says. */
int bg_arms_build_one(bg_arms *arms, bg_session *session, size_t arm, bg_error *err);
/* Returns a clause on the failed build of the baseline commit, with the remedy. */
const char *bg_why_no_baseline_arm(const bg_arms *arms, bg_arena *arena);

/* Call these before and after building the other arms. It is an error if head does not build. */
int bg_begin_head(bg_arms *arms, bg_session *session, bg_error *err);
int bg_finish_head(bg_arms *arms, bg_session *session, bg_error *err);

/* Whether head is the working tree itself, and a copy of it has not been tried yet. */
bool bg_arms_can_copy_head(const bg_arms *arms);
/* Replaces head with a clean copy. If the copy does not build, head stays, with a warning. */
int bg_arms_copy_head(bg_arms *arms, bg_session *session, const char *why, bg_error *err);
/* Releases head's copy, and goes back to the working tree. */
void bg_arms_drop_copy(bg_arms *arms, bg_session *session);
/* Drops the copy with a warning. This is for stored mode, where suites may omit `link`. */
int bg_arms_return_to_tree(bg_arms *arms, bg_session *session, bg_error *err);
/*
 * Makes again each build that used the network in an earlier check, since it might get something
 * else today. The same then goes for any build that is made from the arms' requests.
 */
int bg_arms_fetch_again(bg_arms *arms, bg_session *session, bg_error *err);
/* Restores the arms in the cache to what their builds left, by building again if need be. */
int bg_arms_restore(bg_arms *arms, bg_session *session, bg_error *err);

#endif
