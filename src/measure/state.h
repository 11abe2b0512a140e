/* What the sampler's files share. */
#ifndef BG_MEASURE_STATE_H
#define BG_MEASURE_STATE_H

#include "measure/overlap.h"
#include "measure/round.h"
#include "measure/sampler.h"

/* A harness matches its filter against every row, so a long one makes it slow. */
enum { BG_MOST_ROWS_PICKED = 200 };

typedef struct {
    const char *name;       /* of its result: "micro/BM_Sort/8" */
    const char *in_program; /* the same, as it comes out where only its own program runs */
    const char *selector;   /* what the driver needs to pick it */
    size_t program;         /* which of the harness's holds it */
    double first_time;      /* ns that its first iteration took, or 0 */
    bool fails;             /* even when all the rows are run */
} bg_row;

typedef struct {
    bg_runner runner;
    bg_harness harness;
    const bg_driver *driver; /* NULL where it is run as written */
    const char *folder;      /* once it has one */
    bool has_symbols;        /* its driver has been asked to keep them */
    bg_run names;            /* its results, as warming up showed them */
    BG_LIST(bg_row) rows;    /* one for each of those, where it has a driver */
    size_t *uses_ends;       /* for each program, how many uses had been seen after its run */
    size_t warm_ups;         /* as written, so far */
    bool is_untried;         /* it has rows that have not been run and observed yet */
    double start;            /* ns that its quickest brief run took */
    bg_first_run first_run;
    bg_activity activity;         /* less its run, which is in `first_run` */
    const char *failure, *output; /* of `setup` or the warm-up */
    bool timed_out;
} bg_sampled_arm;

/* How a part is run. There is one for each part that is measured. */
typedef struct {
    const bg_row *rows[BG_ARMS]; /* NULL where the arm lacks it, or is run as written */
    bg_length length;
    const char *why_unmatched; /* a note on why the base has no such row, or NULL */
    double round_time;         /* ns that its latest round took */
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
    bool runs_whole;           /* some row cannot be run without the others */
    const char *turns_mislead; /* how, as a clause; so sampling starts again without them */
    int64_t reported_at;
};

/* opening.c */

/* For temporary files. It is removed when the sampler is closed. */
int bg_arm_folder(const char **out, bg_sampler *s, size_t arm, bg_error *err);

/* inspection.c */

/* Shows the arms to the request's inspector, and marks the parts that it lets be skipped. */
int bg_inspect_arms(bg_sampler *s, bg_error *err);

/* parts.c */

/* The sampling loop's view of the parts. It has no `look` yet, and each part's state is fresh. */
bg_sampling bg_sampling_of(bg_sampler *s, bg_effort effort);
/* Empties a part's samples. */
void bg_restart_part(const bg_sampler *s, bg_part *part);
bg_certainties bg_look_at(bg_sampler *s, size_t part);
bool bg_takes_part(const bg_sampler *s, size_t arm, size_t part);

/* rows.c */

/* Lists an arm's rows from a brief run of each of its programs. */
void bg_add_rows(bg_sampled_arm *arm, bg_arena *arena, const bg_sample *runs);
/* Makes a part for each wanted row of head's, or one for the whole benchmark. */
void bg_plan_parts(bg_sampler *s);
void bg_add_lost_rows(bg_sampler *s);
size_t bg_rows_in_program(const bg_sampled_arm *arm, size_t program);
bg_call bg_order_call(const bg_sampled_arm *arm, bg_arena *arena, size_t program, bg_order order);
/* Fills in the order's rows: an arm's of those parts, which are of one program. */
bg_call bg_rows_call(const bg_sampler *s, size_t index, bg_arena *arena, const size_t *parts,
                     size_t count, bg_order order);
/* For the part's next round. */
void bg_choose_length(bg_sampler *s, size_t part);
/* Nanoseconds, or 0 where the arm gave none. */
double bg_iteration_time(const bg_part *part, size_t arm);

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
