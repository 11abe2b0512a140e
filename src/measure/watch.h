/* Follows a timed command's memory: row by row for a harness, and of all its processes together. */
#ifndef BG_MEASURE_WATCH_H
#define BG_MEASURE_WATCH_H

#include "os/family.h"
#include "runner/process.h"

typedef struct {
    const bg_job *job;
    bg_family family;
    int64_t next_look, next_weighing; /* when each is due, by bg_now() */
    double peak;                      /* the largest process's peak since the last row ended */
    double total;
    bg_numbers rows;
    size_t last_batch; /* the first of the rows that were seen to end last, all at once */
} bg_watch;

/* Call this before the job starts. */
bg_watch bg_watch_open(bg_arena *arena, const bg_job *job);
/* Looks at the job's processes, if a row has ended or `next_look` has come. */
void bg_watch_update(bg_watch *watch);
/* Adds what was seen to the outcome. */
void bg_watch_close(bg_watch *watch, bg_execution *outcome);

#endif
