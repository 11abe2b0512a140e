/* The arms of one suite's check, built; and the baseline that goes with them. */
#ifndef BG_GATE_LINEUP_H
#define BG_GATE_LINEUP_H

#include "gate/agenda.h"
#include "gate/baseline.h"
#include "gate/build.h"
#include "gate/contest.h"

/* Empty when zeroed. */
typedef struct {
    bg_mode mode;
    bg_platform platform;
    bg_build builds[BG_ARMS]; /* an arm that stays out has no root */
    const bg_run *recorded;   /* the base's baseline for this machine, or NULL */
    const bg_run *next;       /* head's, where head changes the suite's baselines; or NULL */
    bg_amendments amendments;
    bg_acceptances unrecorded; /* in stored mode, the base's that are newer than `recorded` */
    const char *baseline_commit;
    bg_strings notes, warnings;
} bg_lineup;

/* Fills in a lineup that has its mode. It is to be released in every case. */
int bg_lineup_build(bg_lineup *lineup, bg_session *session, const bg_agenda *agenda,
                    const bg_chapter *chapter, bg_error *err);
void bg_lineup_release(bg_lineup *lineup, bg_session *session);

#endif
