/* Which results are measured a second time, and what their verdict is after that. */
#ifndef BG_JUDGE_SUSPECTS_H
#define BG_JUDGE_SUSPECTS_H

#include "judge/verdict.h"

/* Empty when zeroed. */
typedef struct {
    bg_map results;
    bg_map rounds; /* that each failure took */
    bool any_fails, any_may_fail, any_gains;
    bool any_could_be_layout; /* a time fails, so where its code lies could be the cause */
    bool all_are_times;       /* so nothing need be counted again */
} bg_suspects;

bg_suspects bg_list_suspects(bg_arena *arena, bg_results screened);
/* Whether the result has to be run again, be it only for the sake of a stage. */
bool bg_holds_suspect(const bg_suspects *suspects, const char *name);
bool bg_is_suspect(const bg_suspects *suspects, const char *name);
/* Any other suspect has to bear the whole risk of being blamed in its second measurement. */
bool bg_has_failed_once(const bg_suspects *suspects, const char *name);
/* Adds what the screening found to the evidence of a second measurement. */
void bg_recall_screening(bg_evidence *evidence, const bg_suspects *suspects);

typedef struct {
    bg_results results;
    bool stopped; /* by an interrupt or the deadline */
    /* Where it ran on builds with aligned functions, how a project can align its own; else NULL. */
    const char *aligned;
} bg_second_measurement;

/* Puts each suspect's second result in the place of its first. None is left without a result. */
void bg_settle_suspects(bg_results results, bg_arena *arena, const bg_suspects *suspects,
                        bg_second_measurement second);

/* The finding on a result's speed, or NULL. */
const bg_finding *bg_speed_of(const bg_result *result);
/* The finding that noise left undecided, or NULL. */
const bg_finding *bg_undecided_by_noise(const bg_result *result);

#endif
