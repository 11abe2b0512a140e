/* Measuring the working tree alone, and keeping the figures as baselines. */
#ifndef BG_WORKFLOW_RECORD_H
#define BG_WORKFLOW_RECORD_H

#include "project/session.h"
#include "project/source.h"

typedef struct {
    bg_source suite;
    bg_run run;
    const char *path; /* the baseline that it was written to, as the user would type it; or NULL */
} bg_recording;
typedef BG_LIST(bg_recording) bg_recordings;

/* A step that `record` takes for each suite, between measuring it and writing its baseline. */
typedef void bg_before_writing(bg_recording *recording, bg_session *session);

/* Only with that step is anything recorded. *out survives an error. */
int bg_measure_suites(bg_recordings *out, bg_session *session, bg_before_writing *record,
                      bg_error *err);

bool bg_recordings_failed(bg_recordings recordings);
/* All in one run. A name that two suites share gets the suite's in front. */
bg_run bg_recordings_join(bg_arena *arena, bg_recordings recordings);

#endif
