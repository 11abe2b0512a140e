/* Writes the commands that a check's report suggests. */
#ifndef BG_COMMANDS_SUGGESTIONS_H
#define BG_COMMANDS_SUGGESTIONS_H

#include "check/plan/plan.h"
#include "commands/check.h"

const char *bg_reproduce_command(const bg_session *session, const bg_check_request *request,
                                 const bg_plan *plan, const bg_suite_source *suite,
                                 const bg_result *result);
/* Sets the report's `accept` and `record`. */
void bg_suggest_commands(bg_report *report, const bg_session *session,
                         const bg_check_request *request, const bg_plan *plan);

#endif
