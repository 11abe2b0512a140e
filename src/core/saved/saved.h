/* Reading the files that benchgate itself writes: baselines, acceptances and reports. */
#ifndef BG_CORE_SAVED_SAVED_H
#define BG_CORE_SAVED_SAVED_H

#include "core/model/policy.h"
#include "core/model/report.h"
#include "core/model/run.h"

/* These are strict: corruption, merge conflict markers and a newer version are errors. */
int bg_read_baseline(bg_run *out, bg_arena *arena, bg_bytes text, const char *origin,
                     bg_error *err);
int bg_read_acceptance(bg_acceptance *out, bg_arena *arena, bg_bytes text, const char *origin,
                       bg_error *err);
int bg_read_report(bg_report *out, bg_arena *arena, bg_bytes text, const char *origin,
                   bg_error *err);

#endif
