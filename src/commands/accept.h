/* Accepts a check's failures, so that the change can pass with a reason. */
#ifndef BG_COMMANDS_ACCEPT_H
#define BG_COMMANDS_ACCEPT_H

#include "commands/record.h"
#include "core/model/report.h"

/*
 * Writes an acceptance for each suite in which the report has failures, records what was
 * `measured` of those suites, and marks the failures as accepted. With nothing measured, the report
 * is someone else's, and its own figures are recorded where stored mode needs them.
 */
int bg_accept(bg_strings *written, bg_report *report, bg_recordings measured, bg_session *session,
              const char *reason, bg_error *err);

#endif
