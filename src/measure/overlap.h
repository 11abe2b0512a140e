/* Decides from their first runs whether the arms may be alive at once. In doubt, they may not. */
#ifndef BG_MEASURE_OVERLAP_H
#define BG_MEASURE_OVERLAP_H

#include "core/model/run.h"
#include "runner/process.h"

typedef struct {
    const char *root; /* the arm's root, or NULL where it has had no observed run */
    bool is_harness;
    bg_observation seen;
    double cpu, peak_rss, disk_bytes; /* what the arm's timed commands used together */
} bg_first_run;

/* Whether the commands are long enough to gain by turns. */
bool bg_is_long(const bg_first_run *runs, size_t count);
/* Returns a clause on why the arms must not take turns, or NULL if turns are safe. */
const char *bg_why_no_turns(const bg_first_run *runs, size_t count, bg_arena *arena);

/* A program that reads the CPU's own clock sees its stops. The next two functions find that out. */
/* Whether a command ran until a set time, and so got less done in its first round of turns. */
bool bg_did_less(const bg_first_run *alone, double cpu_in_turns);
/* Whether most of a harness's figures have the other arms' turns in them. */
bool bg_reported_its_stops(bg_arena *scratch, const bg_run *alone, const bg_run *in_turns);

#endif
