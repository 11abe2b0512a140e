/* The gate itself. */
#ifndef BG_WORKFLOW_CHECK_H
#define BG_WORKFLOW_CHECK_H

#include "model/report.h"
#include "workflow/record.h"

typedef enum { BG_EXPLAIN_FAILURES, BG_EXPLAIN_NOTHING, BG_EXPLAIN_IN_DEPTH } bg_explaining;

typedef struct {
    const char *against, *base, *head; /* revisions, or NULL */
    bg_strings checked;                /* as in bg_base_request */
    bg_mode mode;                      /* outranks the suites', unless unset */
    size_t shard, shards;
    bg_explaining explaining;
    bool measures_all; /* Nothing is skipped, not even for its `inputs`. */
    /* For the commands that a report suggests: "benchgate -C app", and " --machine ci". */
    const char *program, *check_flags, *accept_flags, *record_flags;
} bg_check_request;

/*
 * Measures and judges. Whatever stops the gate ends up in report->error, beside the results so
 * far. *measured receives head's figures.
 */
void bg_check(bg_report *report, bg_recordings *measured, bg_session *session,
              const bg_check_request *request);

#endif
