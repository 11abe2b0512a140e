/* Which results are measured a second time, and what their verdict is after that. */
#ifndef BG_JUDGE_SUSPECTS_H
#define BG_JUDGE_SUSPECTS_H

#include "judge/verdict.h"

/* The results that the screening leaves in doubt. A zeroed value holds none. */
typedef struct {
    bg_map results;
    bg_map rounds; /* the number of rounds that each failure took */
    bool any_fails, any_may_fail, any_gains;
    bool any_could_be_layout; /* A time fails, so the place of its code could be the cause. */
    bool all_are_times;       /* Only times are in doubt, so nothing need be counted again. */
} bg_suspects;

bg_suspects bg_list_suspects(bg_arena *arena, bg_results screened);
/* Whether the result has to be run again, because it or one of its stages is a suspect. */
bool bg_holds_suspect(const bg_suspects *suspects, const char *name);
bool bg_is_suspect(const bg_suspects *suspects, const char *name);
/* A suspect that has not failed yet bears its whole risk in its second measurement. */
bool bg_has_failed_once(const bg_suspects *suspects, const char *name);
/* Adds what the screening found to the evidence of a second measurement. */
void bg_recall_screening(bg_evidence *evidence, const bg_suspects *suspects);

typedef struct {
    bg_results results;
    bool stopped; /* An interrupt or the deadline cut it short. */
    /* Advice on aligning a project's functions, if aligned builds were measured; otherwise NULL. */
    const char *aligned;
} bg_second_measurement;

/* Puts each suspect's second result in the place of its first. None is left without a result. */
void bg_settle_suspects(bg_results results, bg_arena *arena, const bg_suspects *suspects,
                        bg_second_measurement second);

/* Returns the finding on a result's time or rate, or NULL. */
const bg_finding *bg_speed_of(const bg_result *result);
/* Returns the finding that noise left undecided, or NULL. */
const bg_finding *bg_undecided_by_noise(const bg_result *result);

#endif
