/* A plan lists every benchmark of head and the base, and what the check will do with each. */
#ifndef BG_CHECK_PLAN_PLAN_H
#define BG_CHECK_PLAN_PLAN_H

#include "check/plan/base_match.h"
#include "core/model/report.h"
#include "project/session.h"

typedef enum { BG_MEASURE, BG_SKIP, BG_REPORT_MISSING } bg_task;

typedef struct {
    const bg_benchmark *benchmark;
    bg_base_match base_match;
    bg_task task;
    size_t position;  /* the index among all suites' benchmarks */
    size_t shard;     /* the shard's number from 1, or 0 in an unsharded check */
    bool shares_rows; /* Every shard measures some of its rows, if it has any. */
} bg_planned_benchmark;

typedef struct {
    bg_suite_source head, base;      /* Either side may have no file. */
    const bg_suite_file *base_match; /* the base's suite under any name, if any */
    const char *base_name;           /* the name under which the base keeps the baselines */
    bool is_unedited;                /* The suite's file is unchanged, so skipping is allowed. */
    double min_decided; /* the greatest of this suite and its benchmarks' former suites */
    BG_LIST(bg_planned_benchmark) benchmarks;
} bg_suite_plan;

typedef struct {
    const char *base, *head; /* the commits; `head` is NULL for the working tree */
    bg_mode mode;            /* If set, this overrides each suite's mode. */
    bool borrows_suites;     /* The working tree's suites apply, as neither commit has any. */
    BG_LIST(bg_suite_plan) suites;
    size_t count, to_measure;
    bg_removed_benchmarks removed;
} bg_plan;

/* Fills in a plan that has its commits and its mode. */
int bg_plan_load(bg_plan *plan, bg_session *session, bg_error *err);
/* Turns to BG_SKIP the benchmarks whose `inputs` did not change. */
int bg_plan_skip_unchanged(bg_plan *plan, const bg_session *session, bg_error *err);
/* Assigns the benchmarks to shards, identically on every machine. *id names the assignment. */
int bg_plan_shards(const char **id, bg_plan *plan, const bg_session *session, size_t shards,
                   bg_error *err);

typedef struct {
    bool as_recorded;  /* The results were judged against a baseline that will stay. */
    bool has_all_rows; /* No filter or shard has left out any rows. */
} bg_coverage;

/* Warns of each metric that a suite asks to gate, and that none of its results has. */
void bg_warn_of_idle_gates(bg_report *report, bg_arena *arena, const bg_suite_plan *suite_plan,
                           bg_coverage coverage);

#endif
