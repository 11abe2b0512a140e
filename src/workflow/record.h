/* Measuring the working tree alone, and keeping the figures as baselines. */
#ifndef BG_WORKFLOW_RECORD_H
#define BG_WORKFLOW_RECORD_H

#include "project/session.h"
#include "project/source.h"

typedef struct {
    bg_source suite;
    bg_run run;
    bool is_driven;   /* some of it, while baselines hold only runs as written */
    const char *path; /* the baseline that it was written to, as the user would type it; or NULL */
} bg_recording;
typedef BG_LIST(bg_recording) bg_recordings;

/* With `record`, each baseline is written once its suite is measured. *out survives an error. */
int bg_measure_suites(bg_recordings *out, bg_session *session, bool record, bg_error *err);
/* Writes a recording into its baseline, unless it is empty. One that was driven is measured anew.
 */
int bg_record(bg_recording *recording, bg_session *session, bg_error *err);

bool bg_recordings_failed(bg_recordings recordings);
/* All in one run. A name that two suites share gets the suite's in front. */
bg_run bg_recordings_join(bg_arena *arena, bg_recordings recordings);

#endif
