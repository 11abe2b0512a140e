/* The gate itself: plans a check, builds each suite's arms, and judges their benchmarks. */
#ifndef BG_COMMANDS_CHECK_H
#define BG_COMMANDS_CHECK_H

#include "commands/record.h"
#include "core/model/report.h"

typedef enum { BG_EXPLAIN_FAILURES, BG_EXPLAIN_NOTHING, BG_EXPLAIN_IN_DEPTH } bg_explaining;

typedef struct {
    const char *against, *base, *head; /* optional revisions */
    bg_strings checked;                /* the commits that earlier checks have judged */
    bg_mode mode;                      /* If set, this overrides each suite's mode. */
    size_t shard, shards;
    bg_explaining explaining;
    bool measures_all; /* Nothing is skipped, not even for its `inputs`. */
    /* The parts of suggested commands, such as "benchgate -C app" and " --machine ci". */
    const char *program, *check_flags, *accept_flags, *record_flags;
} bg_check_request;

/*
 * Measures and judges. Whatever stops the gate ends up in report->error, beside the results so
 * far. *measured receives head's figures.
 */
void bg_check(bg_report *report, bg_recordings *measured, bg_session *session,
              const bg_check_request *request);

#endif
