/*
 * How a benchmark is listed and run in parts. A program that holds many benchmarks has a *row* for
 * each. A driver names the rows, and says how to run some of them briefly: a *slice*.
 */
#ifndef BG_DRIVER_DRIVER_H
#define BG_DRIVER_DRIVER_H

#include "runner/runner.h"

typedef struct {
    const char *name;     /* of its result: "micro/BM_Sort/8" */
    const char *in_slice; /* the same, as it comes out where only some rows are run */
    const char *id;       /* what it is known by in every arm, and on every machine */
    const char *selector; /* what the driver needs to pick it */
    size_t program;       /* which of the listing's holds it */
    double start;         /* as in bg_listing, where its programs differ in that; else 0 */
    double sample_time;   /* ns of the least that a slice can time, where the driver needs that */
    double length;        /* as in bg_listing, where this row needs another; else 0 */
    uint64_t most_count;  /* if it needs more iterations, it is given a length; 0 is no limit */
    bool has_namesakes;   /* that only their order tells from it, so its name identifies nothing */
} bg_row;

typedef struct {
    /* Without rows, the benchmark is run as written. */
    BG_LIST(bg_row) rows;
    const char *obstacle; /* then why, with the remedy; or NULL where that is only natural */
    bool warmed_up;       /* and whether trying to list it has run it once, giving `run` */
    bg_sample run;

    bg_calls programs; /* the calls to which a slice adds its own words */
    double length;     /* ns that a slice should time a row for; 0 where the program decides */
    bool takes_count;  /* a slice is given a number of iterations, which has to be found */
    double start;      /* ns to start a process. Rows share one where that is long; 0 is never */
    bool narrowed;     /* to the request's prefix, so that having no rows is no fault */
    bool seen_running; /* so none of the rows will turn out to be skipped */
    bool lockstep;     /* it asks for its turn at each row; see protocol/lockstep.h */
    bool marks_timing; /* for a profiler, as protocol/marks.h says */
} bg_listing;

typedef struct {
    bg_runner *runner;
    bg_arena *arena;
    const char *folder; /* for the driver's files, until the arm is closed */
    /* Only rows whose own names, with a slash added, start like this are wanted. Often "". */
    const char *prefix;
} bg_list_request;

/* How much of a row to run. */
typedef struct {
    const bg_row *row;
    double length;  /* ns */
    uint64_t count; /* of iterations, where the listing takes one; 0 leaves it to the length */
    bool exact;     /* nothing is timed, so run just `count` iterations */
} bg_slice;

typedef struct {
    const char *format;
    bool is_ours; /* the C library, which is always run in slices, and measures RSS for each row */
    bool repeats; /* it can run an `exact` slice, though its others take no count */
    bool sizes_each_row;    /* so rows of any size can share a process */
    bool confirms_together; /* it starts too slowly to give each failing row a process */

    /* *out starts zeroed. Errors are those of bg_launch(). */
    int (*list)(bg_listing *out, const bg_list_request *request, bg_error *err);
    /* The slices are of one program, and but for `sizes_each_row` of one size. */
    bg_call (*time)(const bg_listing *listing, bg_arena *arena, const bg_slice *slices,
                    size_t count);
    /* A call that counts a row's use of the heap. Optional. */
    bg_call (*count_heap)(const bg_listing *listing, bg_arena *arena, const bg_row *row);
    /* Links the programs again, if the tool that built them left their symbols out. Optional. */
    int (*keep_symbols)(bg_listing *listing, const bg_list_request *request, bg_error *err);
} bg_driver;

/* NULL where the format, which may be NULL too, has none. */
const bg_driver *bg_driver_for(const char *format);

#endif
