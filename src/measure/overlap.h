/* Whether the arms may be alive at once, going by a first run of each. In doubt, they may not. */
#ifndef BG_MEASURE_OVERLAP_H
#define BG_MEASURE_OVERLAP_H

#include "model/run.h"
#include "runner/process.h"

typedef struct {
    const char *root; /* the arm's; NULL where it has had no observed run */
    bool is_harness;
    bg_observation seen;
    double cpu, peak_rss, disk_bytes; /* of its timed commands together */
} bg_first_run;

/* Whether the commands are long enough to gain by turns. */
bool bg_is_long(const bg_first_run *runs, size_t count);
/* A clause, or NULL where turns are safe. */
const char *bg_why_no_turns(const bg_first_run *runs, size_t count, bg_arena *arena);

/* These two find a program that reads a clock of the CPU's, from its first round in turns. */
/* Whether it ran until a set time, and so got less done. */
bool bg_did_less(const bg_first_run *alone, double cpu_in_turns);
/* Whether most of a harness's figures have the other arms' turns in them. */
bool bg_reported_its_stops(bg_arena *scratch, const bg_run *alone, const bg_run *in_turns);

#endif
