/* Builds in which every function starts on a cache line, so that it matters not where one lies. */
#ifndef BG_CONFIRMATION_ALIGNED_H
#define BG_CONFIRMATION_ALIGNED_H

#include "arms/arms.h"

/* Empty when zeroed. */
typedef struct {
    bg_arms arms;
    bool is_built;
    bg_strings environment; /* the session's, which has another until the release */
} bg_aligned;

/*
 * Where head's machine code may lie elsewhere than the base's, this says how a project can pin it:
 * "compile with ...". Otherwise it is NULL. Ask while the sampler is open.
 */
const char *bg_how_to_align(bg_arena *arena, const bg_arms *arms, const bg_sampler *sampler,
                            const bg_benchmark *benchmark);
/* A build that fails is no error here. Release *out in every case. */
int bg_align(bg_aligned *out, bg_session *session, const bg_arms *arms, bg_error *err);
/*
 * Whether the programs that the sampler saw came out as they were, as with -Os or a compiler that
 * is named by its path. Ask once the aligned arms have run, since a benchmark may build as it runs.
 */
bool bg_aligning_did_nothing(bg_arena *arena, const bg_aligned *aligned, const bg_arms *arms,
                             const bg_sampler *sampler);
void bg_aligned_release(bg_aligned *aligned, bg_session *session);

#endif
