/* What a check has to do: every benchmark of head's and of the base's, and what becomes of it. */
#ifndef BG_PLAN_PLAN_H
#define BG_PLAN_PLAN_H

#include "model/report.h"
#include "plan/base_match.h"
#include "project/session.h"

typedef enum { BG_MEASURE, BG_SKIP, BG_REPORT_MISSING } bg_task;

typedef struct {
    const bg_benchmark *benchmark;
    bg_base_match base_match;
    bg_task task;
    size_t position;  /* among all suites' benchmarks */
    size_t shard;     /* from 1; 0 in an unsharded check */
    bool shares_rows; /* every shard measures some of its rows, if it turns out to have any */
} bg_planned_benchmark;

typedef struct {
    bg_source head, base;            /* either may have no file */
    const bg_suite_file *base_match; /* the base's, even under another name; or NULL */
    const char *base_name;           /* under which the base keeps its baselines */
    bool is_unedited;                /* Otherwise nothing is skipped. */
    double min_decided; /* the greatest of head's, and of the suites that its benchmarks were in */
    BG_LIST(bg_planned_benchmark) benchmarks;
} bg_suite_plan;

typedef struct {
    const char *base, *head; /* commits; head's is NULL for the working tree */
    bg_mode mode;            /* outranks the suites', unless unset */
    bool borrows_suites;     /* from the working tree, as both commits are older than they are */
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
    bool as_recorded;  /* the results were judged against a stored baseline that will stay */
    bool has_all_rows; /* no filter or other shard has any of them */
} bg_coverage;

/* Warns of what a suite asks to have gated, and none of its results has. */
void bg_warn_of_idle_gates(bg_report *report, bg_arena *arena, const bg_suite_plan *suite_plan,
                           bg_coverage coverage);

#endif
