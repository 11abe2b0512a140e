/* Gathers one arm's results over many rounds, each of which gives one sample of every metric. */
#ifndef BG_MEASURE_SAMPLES_H
#define BG_MEASURE_SAMPLES_H

#include "core/model/run.h"

#define BG_UNSTEADY                                                                            \
    "only some runs reported it; check that the output is complete, and that its name is the " \
    "same every time"

typedef struct {
    bg_run run;
    const char *failure, *output; /* why the arm dropped out, or NULL */
    size_t rounds;
} bg_samples;

/* Copies a timed round's results in. A result that comes and goes between rounds is an error. */
void bg_samples_add_round(bg_samples *samples, bg_arena *arena, const bg_run *sample);
/* Copies in further metrics and notes for the results already there. */
void bg_samples_add_extra(bg_samples *samples, bg_arena *arena, const bg_run *sample);
/* Brings values and percentiles up to date with the samples. */
void bg_samples_summarise(bg_samples *samples, bg_arena *scratch);

#endif
