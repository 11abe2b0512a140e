/* Takes the stricter of the base's and head's settings, so that no change relaxes its gate. */
#ifndef BG_CHECK_PLAN_EFFECTIVE_POLICY_H
#define BG_CHECK_PLAN_EFFECTIVE_POLICY_H

#include "check/plan/base_match.h"

typedef struct {
    bg_policy policy;
    bg_effort effort;
    bg_pairing_choice pairing;
    bool drive;
    const char *changed;    /* a sentence on what head changed or loosened, if anything */
    bg_benchmark benchmark; /* head's, with the stricter `exit_codes` and `same_output` */
} bg_effective_policy;

/* `base` is NULL where the base has no such suite. */
bg_effective_policy bg_effective_policy_for(bg_arena *arena, const bg_suite_file *base,
                                            const bg_suite_file *head, bg_base_match old,
                                            const bg_benchmark *benchmark);
bg_mode bg_mode_for(const bg_suite_file *base, const bg_suite_file *head);
bool bg_drives(const bg_benchmark *base, const bg_benchmark *head);
bool bg_checks_drift(const bg_suite_file *base, const bg_suite_file *head);

#endif
