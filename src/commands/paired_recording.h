/*
 * Two recordings of different days differ by more than their code does. So a new one is also
 * measured beside the commit of the one before, and keeps that ratio.
 */
#ifndef BG_COMMANDS_PAIRED_RECORDING_H
#define BG_COMMANDS_PAIRED_RECORDING_H

#include "commands/check.h"

/* Gives the recording's results their ratios. What cannot be paired adds to its run's warnings. */
void bg_pair_recording(bg_recording *recording, bg_session *session);
/*
 * Returns the recorded entry, scaled by the ratios of a paired check whose baseline commit is
 * `commit`, which may be NULL. The check's own figures will not do for a baseline, since it runs a
 * harness in other conditions than `record` and stored mode do.
 */
bg_measurement bg_carry_forward(bg_arena *arena, const bg_measurement *recorded,
                                const bg_measurement *head, const bg_result *result,
                                const char *commit);

#endif
