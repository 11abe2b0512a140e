/*
 * The state that the tests of one metric share. Each test (change, drift, leak, budget) proposes a
 * verdict, and the worst one stands. A cost is head's value over a reference's: 1.1 is 10% worse.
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
    double blaming_risk; /* the risk of a false failure over all looks */
    bg_risks risks;      /* the risks that this look may take */
    bg_estimate change, drift;
    bg_finding finding;
    bg_certainty certainty;
} bg_judgement;

/* Makes this the finding's verdict, unless it has a worse one. */

void bg_propose_verdict(bg_judgement *j, bg_verdict verdict, bool advisory, const char *reason);
/* Asks for more samples, unless another test needs them more. */
void bg_need_samples(bg_judgement *j, bg_certainty certainty);
/* How much more sampling an estimate needs whose verdict is still undecided. */
bg_certainty bg_certainty_of_undecided(const bg_judgement *j, const bg_estimate *estimate);
/* How much more sampling a change needs that looks like a failure but is not shown to be one. */
bg_certainty bg_certainty_of_suspect(const bg_judgement *j);
/* Whether the estimate is over the line by more than noise explains. */
bool bg_is_over(const bg_rule *rule, const bg_estimate *estimate);
/* How much more sampling an estimate needs for which bg_is_over() holds. */
bg_certainty bg_certainty_of_failure(const bg_judgement *j, const bg_estimate *estimate);
/* Whether head is worse than the base by any amount that noise does not explain. */
bool bg_adds_anything(const bg_judgement *j);
/* Whether head's centre is worse by more than two builds of one source can differ. */
bool bg_seems_worse(const bg_judgement *j);
/* Whether head is worse than the base by more than both noise and code layout explain. */
bool bg_is_worse(const bg_judgement *j);

/* Proposes a failing verdict, unless this change or an earlier one accepted that much. */
void bg_propose_failure(bg_judgement *j, bg_verdict verdict, bool advisory, const char *reason);

/* Each of these tests has a file of its own. */
void bg_judge_budget(bg_judgement *j, const bg_limit *budget);
void bg_judge_drift(bg_judgement *j);
void bg_judge_leak(bg_judgement *j);

#endif
