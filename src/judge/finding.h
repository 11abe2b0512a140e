/* Reaches the verdict on one metric. */
#ifndef BG_JUDGE_FINDING_H
#define BG_JUDGE_FINDING_H

#include "judge/verdict.h"

/* Judges one of head's metrics, and adds its need for more samples to *certainties. */
bg_finding bg_judge_metric(bg_certainties *certainties, bg_arena *arena,
                           const bg_evidence *evidence, const bg_metric *head);

#endif
