/*
 * What the tests of one metric share. Each (has it changed, drifted, leaked, left its budget?)
 * proposes a verdict, and the worst one stands. A cost is head's value over a reference's: 1.1 is
 * 10% worse.
 */
#ifndef BG_JUDGE_JUDGEMENT_H
#define BG_JUDGE_JUDGEMENT_H

#include "judge/rule.h"
#include "judge/verdict.h"

typedef struct {
    bg_arena *arena, *scratch;
    const bg_evidence *evidence;
    const bg_metric *head, *base;
    bg_rule rule;
    double blaming_risk; /* over all looks */
    bg_risks risks;      /* of this one */
    bg_estimate change, drift;
    bg_finding finding;
    bg_certainty certainty;
} bg_judgement;

/* judgement.c */

void bg_propose(bg_judgement *j, bg_verdict verdict, bool advisory, const char *reason);
/* Asks for more samples, unless another test needs them more. */
void bg_need(bg_judgement *j, bg_certainty certainty);
/* What an estimate needs that has not decided its verdict. */
bg_certainty bg_doubt_about(const bg_judgement *j, const bg_estimate *estimate);
/* What something needs that looks like a failure, but is not shown to be one. */
bg_certainty bg_suspicion(const bg_judgement *j);
/* Over the line, by more than noise explains. */
bool bg_is_over(const bg_rule *rule, const bg_estimate *estimate);
/* Of an estimate that is over the line. */
bg_certainty bg_certainty_of_failure(const bg_judgement *j, const bg_estimate *estimate);
/* Whether head is worse than the base by any amount that noise does not explain. */
bool bg_adds_anything(const bg_judgement *j);
/* Whether head's centre is worse by more than two builds of one source can differ. */
bool bg_seems_worse(const bg_judgement *j);
/* Both of those. */
bool bg_is_worse(const bg_judgement *j);

/* acceptance.c: proposes the verdict, unless this change or an earlier one accepted that much. */
void bg_propose_failure(bg_judgement *j, bg_verdict verdict, bool advisory, const char *reason);

/* The tests that have a file of their own. */
void bg_judge_budget(bg_judgement *j, const bg_limit *budget);
void bg_judge_drift(bg_judgement *j);
void bg_judge_leak(bg_judgement *j);

#endif
