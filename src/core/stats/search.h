/*
 * Finds the step in a line of commits, with measurements that the caller takes. Commit 0 is the
 * good one, and the last is the bad one.
 */
#ifndef BG_CORE_STATS_SEARCH_H
#define BG_CORE_STATS_SEARCH_H

#include "core/model/report.h"

typedef enum {
    BG_FOUND,     /* `after` is the culprit, confirmed against its parent. */
    BG_AMBIGUOUS, /* The step is confirmed, but commits just before `after` are unusable. */
    BG_GRADUAL,   /* No one commit accounts for the change. */
    BG_UNCERTAIN, /* The step seems to be at `after`, but noise left it unconfirmed. */
} bg_search_outcome;

typedef struct {
    bg_search_outcome outcome;
    size_t before, after; /* neighbours, among the commits that can be measured */
    bg_ratio step;        /* the cost of `after` over that of `before` */
} bg_search_result;

typedef struct {
    size_t count;
    double total;     /* the bad commit's cost over the good one's */
    double threshold; /* A step over this is a regression in its own right. */
    /*
     * Measures `after` against `before` until it is plain on which side of `line` the ratio lies.
     * The ratio is NaN where `after` cannot be measured. Returns -1 to give up.
     */
    int (*measure)(bg_ratio *out, void *context, size_t before, size_t after, double line);
    void *context;
} bg_search;

/* Gives the least step of a culprit, which is a regression by itself or most of the change. */
double bg_culprit_line(const bg_search *search);
/* Whether a step is over bg_culprit_line() by more than noise explains. */
bool bg_is_culprit(const bg_search *search, bg_ratio step);
int bg_search_step(bg_search_result *out, bg_arena *scratch, const bg_search *search);

#endif
