/* The built-in metrics. How each is shown, gated and recorded follows from this one table. */
#ifndef BG_MODEL_METRIC_H
#define BG_MODEL_METRIC_H

#include <stdbool.h>

/* Which of a policy's thresholds gates a metric. */
typedef enum { BG_GROUP_NONE, BG_GROUP_TIME, BG_GROUP_MEMORY, BG_GROUP_LEAK } bg_metric_group;

typedef struct {
    const char *name, *unit;
    double floor; /* a growth up to this, in the metric's unit, is too small to fail */
    bg_metric_group group;
    bool higher_is_better;
    bool exact;       /* it is counted, so one run can decide it */
    bool derived;     /* it says nothing that the others do not */
    bool coarse;      /* the kernel gives it for every process, in coarse steps */
    bool common_word; /* a harness may mean something else by it, in a unit of its own */
} bg_metric_kind;

/* The detail that tells a `size:` benchmark from a harness that reports a size of its own. */
#define BG_SIZE_OF "size_of"

#define BG_TOTAL_RSS "total_rss"
#define BG_INSTRUCTIONS "instructions"
/* Their unit where Valgrind counts them, so that those counts are never compared with a CPU's. */
#define BG_SIMULATED "simulated"

/* Ends with a NULL name. */
extern const bg_metric_kind bg_standard_metrics[];
/* NULL for a name that users may give to a metric of their own. */
const bg_metric_kind *bg_standard_metric(const char *name);
/* For any name: a metric of the user's own has no group and no floor, and is not exact. */
bg_metric_kind bg_metric_kind_of(const char *name);

#endif
