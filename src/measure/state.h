/* What the sampler's files share. */
#ifndef BG_MEASURE_STATE_H
#define BG_MEASURE_STATE_H

#include "measure/overlap.h"
#include "measure/round.h"
#include "measure/sampler.h"

typedef struct {
    bg_runner runner;
    bg_listing listing;
    const bg_driver *driver; /* NULL where it is run as written */
    const char *folder;      /* once it has one */
    bool has_symbols;        /* its driver has been asked to keep them */
    bg_map rows;             /* from an id to its place in the listing */
    bg_run names;            /* its results, as warming up showed them */
    bg_first_run first_run;
    bg_activity activity;         /* less its run, which is in `first_run` */
    const char *failure, *output; /* of `setup` or the warm-up */
    bool timed_out;
} bg_sampled_arm;

/* How a part is run. There is one for each part that is measured. */
typedef struct {
    const bg_row *rows[BG_ARMS]; /* NULL where the arm lacks it, or is run as written */
    double length;               /* ns that a slice times it for */
    uint64_t count;              /* of iterations in a slice */
    double round_time;           /* ns that its latest round took */
    bool ambiguous;              /* the base has its name, but which row that is cannot be told */
    bg_part_state postponed;     /* where its overtime is to go on from; or zeroed */
    /* While it is being sized: */
    double shorter_time; /* the fastest arm's ns an iteration with a quarter of the count, or 0 */
    double longer_time;  /* head's with four times the count, while this one is tried again; or 0 */
    double slowest;      /* the slowest arm's time over head's */
} bg_part_plan;

struct bg_sampler {
    bg_arena *arena;
    const bg_host *host;
    const bg_sampler_request *request;
    bg_sampled_arm arms[BG_ARMS];
    const char *folder; /* for the drivers' files, or NULL */
    const bg_pairing *pairing;
    bool compares_cpu_time;
    bg_random random;

    bg_sampled out;
    BG_LIST(bg_part_plan) plans;
    bg_part_state *states;
    bool sizing;
    bool has_failing_row, has_row_to_confirm;
    bool turns_mislead; /* so sampling has to start again without them */
    int64_t reported_at;
};

/* opening.c */

/* For temporary files. It is removed when the sampler is closed. */
int bg_arm_folder(const char **out, bg_sampler *s, size_t arm, bg_error *err);

/* parts.c */

/* The sampling loop's view of the parts. It has no `look` yet, and each part's state is fresh. */
bg_sampling bg_sampling_of(bg_sampler *s, bg_effort effort);
/* Empties a part's samples. */
void bg_restart_part(const bg_sampler *s, bg_part *part);
bg_certainties bg_look_at(bg_sampler *s, size_t part);
bool bg_takes_part(const bg_sampler *s, size_t arm, size_t part);
bg_slice bg_planned_slice(const bg_part_plan *plan, size_t arm);
bg_call bg_slice_call(const bg_sampled_arm *arm, bg_arena *arena, const bg_slice *slices,
                      size_t count);

/* rows.c */

/* Makes a part for each wanted row of head's, or one for the whole benchmark. */
void bg_plan_parts(bg_sampler *s);
void bg_add_lost_rows(bg_sampler *s);
/* Runs every row once, and drops those that give no result. Sets failed[ARM] where one cannot. */
int bg_try_rows(bool *failed, bg_sampler *s, bg_error *err);
/* Goes on from there, and finds each row's count of iterations. */
int bg_size_rows(bg_sampler *s, bg_error *err);
/* Nanoseconds, or 0 where the arm gave none. */
double bg_iteration_time(const bg_part *part, size_t arm);
/* False where the row's slices are as long already as they need ever be. */
bool bg_can_lengthen_slices(const bg_sampler *s, size_t part);
void bg_lengthen_slices(bg_sampler *s, size_t part);

/* output.c */

/* Fails head where `same_output` is asked for and not met. */
int bg_compare_output(bg_sampler *s, bg_error *err);

/* instructions.c */

/* Ask before the first count. */
bool bg_wants_instructions(const bg_sampler *s, size_t number);
/* Adds to *out the metric, or a note on why there is none. */
int bg_count_arm_instructions(bg_run *out, bg_sampler *s, size_t number, size_t arm,
                              bg_arena *scratch, bg_error *err);

/* counts.c */

bool bg_counts_heap_apart(const bg_sampled_arm *arm);
int bg_count_part(bg_sampler *s, size_t part, bg_error *err);

#endif
