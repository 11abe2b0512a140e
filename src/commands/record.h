/* Measures the working tree alone, and keeps the figures as baselines. */
#ifndef BG_COMMANDS_RECORD_H
#define BG_COMMANDS_RECORD_H

#include "project/session.h"
#include "project/source.h"

typedef struct {
    bg_suite_source suite;
    bg_run run;
    const char *path; /* the baseline's path as the user would type it, once it is written */
} bg_recording;
typedef BG_LIST(bg_recording) bg_recordings;

/* A step that `record` takes for each suite, between measuring it and writing its baseline. */
typedef void bg_before_writing(bg_recording *recording, bg_session *session);

/* Measures the suites, and writes baselines if `record` is set. *out survives an error. */
int bg_measure_suites(bg_recordings *out, bg_session *session, bg_before_writing *record,
                      bg_error *err);

bool bg_recordings_failed(bg_recordings recordings);
/* Joins the recordings in one run. A name that two suites share gets its suite as a prefix. */
bg_run bg_recordings_join(bg_arena *arena, bg_recordings recordings);

#endif
