/* Stored mode trusts a baseline, which may lag behind the base, or be replaced by a worse one. */
#ifndef BG_GATE_STORED_H
#define BG_GATE_STORED_H

#include "gate/contest.h"

/* What is known of one benchmark, beside the figures that it is judged by. */
typedef struct {
    const bg_run *next;        /* its results in the baseline that head records anew, if any */
    bg_acceptances unrecorded; /* merged since this machine's baseline was recorded */
} bg_hindsight;

/* As bg_contest_run(), for a contest that trusts what is recorded. */
int bg_contest_run_stored(bg_score *out, bg_session *session, const bg_contest *contest,
                          bg_hindsight hindsight, bg_error *err);

#endif
