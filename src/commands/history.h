/* Reads the committed baselines, commit by commit, into a series for each metric. */
#ifndef BG_COMMANDS_HISTORY_H
#define BG_COMMANDS_HISTORY_H

#include "core/model/history.h"
#include "project/project.h"

/* An empty list picks all, but no `metrics` means the main figure and any memory that shifted. */
typedef struct {
    bg_strings suites, filters, machines, metrics;
    const char *range; /* "A..B" as git reads it, one revision, or NULL for all up to HEAD */
} bg_history_request;

/* It is an error if a requested name picks nothing, but not if nothing was ever recorded. */
int bg_gather_history(bg_history *out, bg_project *project, const bg_history_request *request,
                      bg_error *err);

#endif
