/*
 * Builds the arms with every function on a cache line, so that moving code has no effect. Equal
 * numbers of instructions would prove less, since a cache miss costs time and no instruction.
 */
#ifndef BG_CHECK_CONFIRMATION_ALIGNED_H
#define BG_CHECK_CONFIRMATION_ALIGNED_H

#include "check/arms/arms.h"

/* The aligned arms. A zeroed struct is empty. */
typedef struct {
    bg_arms arms;
    bool is_built;
    bg_strings environment; /* the session's environment, which releasing restores */
} bg_aligned;

/*
 * If head's machine code may have moved, returns how a project can pin it, such as "compile with
 * ...". Otherwise it returns NULL. Call it while the sampler is open.
 */
const char *bg_how_to_align(bg_arena *arena, const bg_arms *arms, const bg_sampler *sampler,
                            const bg_benchmark *benchmark);
/* A failed build only leaves `is_built` false. Release *out even after an error. */
int bg_align(bg_aligned *out, bg_session *session, const bg_arms *arms, bg_error *err);
/*
 * Whether the programs that the sampler saw came out as they were, as with -Os or a compiler that
 * is named by its path. Ask once the aligned arms have run, since a benchmark may build as it runs.
 */
bool bg_aligning_did_nothing(bg_arena *arena, const bg_aligned *aligned, const bg_arms *arms,
                             const bg_sampler *sampler);
void bg_aligned_release(bg_aligned *aligned, bg_session *session);

#endif
