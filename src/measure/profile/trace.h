/* What was recorded of one run of a command, before any address has a name. */
#ifndef BG_MEASURE_PROFILE_TRACE_H
#define BG_MEASURE_PROFILE_TRACE_H

#include "core/model/metric.h"
#include "measure/profile/unwinder.h"

typedef struct {
    bg_addresses stack; /* empty for a free */
    const bg_module *program;
    const char *folder; /* the process's current folder at its first sample */
    pid_t process, thread;
    int64_t time;
    double weight, variance; /* the part of the cost that the sample stands for */
    uint64_t block;          /* the address that was allocated or freed, or 0 */
    bool waiting, in_service;
} bg_trace_sample;
typedef BG_LIST(bg_trace_sample) bg_trace_samples;

#endif
