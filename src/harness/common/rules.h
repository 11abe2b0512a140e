/*
 * A harness may have rules for results that are in a run already. A baseline does not say which
 * harness gave a result, so each rule is offered every result, and knows its own by their context.
 */
#ifndef BG_HARNESS_COMMON_RULES_H
#define BG_HARNESS_COMMON_RULES_H

#include "core/model/run.h"

/* A matching is the state of finding each of head's measurements again in a reference. */
typedef struct {
    bg_arena *scratch;
    const bg_run *head, *reference;
    const bg_measurement **matches; /* the partner of each of head's measurements, or NULL */
    bool *taken;                    /* whether each of the reference's measurements has a partner */
    /* bg_match_by() never pairs two measurements of which this holds. */
    bool (*is_reserved)(const bg_measurement *measurement);
} bg_matching;

/* Returns what a measurement of `run` has in common with its partner, or NULL to leave it out. */
typedef const char *bg_match_key(bg_arena *arena, const bg_run *run,
                                 const bg_measurement *measurement);

/* Pairs the free measurements that share a key, in order, if both sides have equally many. */
void bg_match_by(bg_matching *matching, bg_match_key *head_key, bg_match_key *reference_key);

/* Every member is optional. */
typedef struct bg_result_rules {
    /* Pairs what equal names have left unpaired. */
    void (*match)(bg_matching *matching);
    /* Whether a measurement is one of those that only `match` may pair with each other. */
    bool (*reserves)(const bg_measurement *measurement);
    /* Explains why a measurement has no partner although one looks like it, or returns NULL. */
    const char *(*why_unmatched)(bg_arena *arena, const bg_measurement *measurement,
                                 const bg_run *reference);
    /* Returns the name without the part that depends on the machine, or NULL if it has none. */
    const char *(*portable_name)(bg_arena *arena, const bg_measurement *measurement);
    /* Sets `redundant` on the metrics that another metric says better. */
    void (*mark_redundant)(const bg_measurement *measurement);

    /* `benchgate import --to` takes this name. Errors and warnings start with `origin`. */
    const char *export_name;
    int (*write_export)(bg_text *out, bg_run *run, const char *origin, bg_error *err);
} bg_result_rules;

#endif
