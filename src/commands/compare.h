/* Judges figures that were measured elsewhere. */
#ifndef BG_COMMANDS_COMPARE_H
#define BG_COMMANDS_COMPARE_H

#include "core/model/report.h"
#include "project/session.h"

/* Each side is a result file, or else a revision. `format` is NULL where it is to be detected. */
int bg_compare(bg_report *report, bg_session *session, const char *old, const char *new,
               const char *format, bg_error *err);

#endif
