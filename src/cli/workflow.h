/* What the commands that measure have in common: settings, a progress line, and interrupts. */
#ifndef BG_CLI_WORKFLOW_H
#define BG_CLI_WORKFLOW_H

#include "cli/options.h"
#include "commands/check.h"

#define BG_TAKES_EFFORT (BG_TAKES(RUNS) | BG_TAKES(MAX_TIME) | BG_TAKES(DEADLINE))
#define BG_TAKES_SAMPLING (BG_TAKES(FILTER) | BG_TAKES_EFFORT)
#define BG_TAKES_BASE \
    (BG_TAKES(BASE) | BG_TAKES(AGAINST) | BG_TAKES(MODE) | BG_TAKES(MACHINE) | BG_TAKES(CACHE_SIZE))

typedef int bg_work(bg_session *session, const bg_arguments *arguments, bg_error *err);

/*
 * Runs `work` in a session on the given suites, and returns what it does. An interrupt is held back
 * until the work has cleaned up and reported, and then ends the program as it would have.
 */
int bg_in_session(bg_work *work, const bg_arguments *arguments, bg_strings suites, bg_error *err);
/* Takes the progress line away, before anything else is printed. */
void bg_end_progress(bg_session *session);

int bg_read_settings(bg_settings *out, const bg_arguments *arguments, bg_error *err);
int bg_read_check_request(bg_check_request *out, const bg_arguments *arguments, bg_error *err);
/* Publishes a report, with *err in it where `status` says that the work failed. */
int bg_publish_outcome(const bg_arguments *arguments, bg_report *report, int status, bg_error *err);
/* Puts an error from before any work into the reports of a command that judges. Returns -1. */
int bg_publish_early_error(const bg_arguments *arguments, const bg_error *err);

#endif
