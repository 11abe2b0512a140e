/* A check leaves memos in the cache: in CI for the next push, and elsewhere for `accept`. */
#ifndef BG_COMMANDS_MEMOS_H
#define BG_COMMANDS_MEMOS_H

#include "commands/check.h"

/* The JSON report is written by a layer above this one. */
typedef void bg_report_writer(bg_text *out, const bg_report *report);

void bg_remember_check(const bg_report *report, bg_report_writer *write, bg_recordings measured,
                       bg_session *session, const bg_check_request *request);
/* Lists the commits judged before, for a CI service that does not name a push's old tip. */
bg_strings bg_recall_checked_commits(const bg_session *session);
/* Gives what bg_check() would, if the last check failed on the same files with the same options. */
bool bg_recall_failed_check(bg_report *report, bg_recordings *measured, bg_session *session,
                            const bg_check_request *request);

#endif
