/*
 * Two recordings of different days differ by more than their code does. So a new one is also
 * measured beside the commit of the one before, and keeps that ratio.
 */
#ifndef BG_WORKFLOW_PAIRING_H
#define BG_WORKFLOW_PAIRING_H

#include "workflow/check.h"

/* Gives the recording's results their ratios. What cannot be paired adds to its run's warnings. */
void bg_pair_recording(bg_recording *recording, bg_session *session);
/* Takes the ratios from a check whose baseline commit is `commit`. That may be NULL. */
void bg_take_ratios(bg_measurement *entry, const bg_result *result, const char *commit);

#endif
