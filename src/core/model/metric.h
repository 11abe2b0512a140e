/* The built-in metrics. How each is shown, gated and recorded follows from this one table. */
#ifndef BG_CORE_MODEL_METRIC_H
#define BG_CORE_MODEL_METRIC_H

#include <stdbool.h>

/* Which of a policy's thresholds gates a metric. */
typedef enum { BG_GROUP_NONE, BG_GROUP_TIME, BG_GROUP_MEMORY, BG_GROUP_LEAK } bg_metric_group;

/* What a profile divides among the functions. A later cost says more about where memory went. */
typedef enum {
    BG_COST_TIME,
    BG_COST_RESIDENT, /* the growth of a process's RSS */
    BG_COST_BLOCKS,   /* the number of blocks allocated */
    BG_COST_BYTES,    /* the bytes allocated */
    BG_COST_PEAK,     /* the bytes in use when the heap was largest */
    BG_COST_LEAKED,   /* the bytes still in use at the end */
} bg_cost;

typedef struct {
    const char *name, *unit;
    const char *heading;    /* the title of its column in tables, if it has one */
    const char *sum_of;     /* the metric that it adds up over several processes, if any */
    const char *exact_twin; /* the counted metric that it follows only roughly, if any */
    double floor;           /* A growth up to this, in the metric's unit, is too small to fail. */
    bg_metric_group group;
    bg_cost memory_cost; /* what a memory profile records to explain it, or 0 for no profile */
    bool higher_is_better;
    bool is_main;     /* It is the main metric of every result that has it. */
    bool exact;       /* It is counted, so one run can decide it. */
    bool derived;     /* It says nothing that the other metrics do not. */
    bool coarse;      /* The kernel gives it for every process, in coarse steps. */
    bool declared;    /* Only the benchmark knows its work, so the C library lets it set this. */
    bool common_word; /* A harness may mean something else by the name, in a unit of its own. */
} bg_metric_kind;

/* The detail that tells a `size:` benchmark from a harness that reports a size of its own. */
#define BG_SIZE_OF "size_of"

/* The metrics' names are spelled only here. Code asks a metric's kind instead of comparing them. */
#define BG_TIME "time"
#define BG_CPU_TIME "cpu_time"
#define BG_CPU_PERCENT "cpu_percent"
#define BG_PEAK_RSS "peak_rss"
#define BG_TOTAL_RSS "total_rss"
#define BG_PEAK_HEAP "peak_heap"
#define BG_ALLOCATIONS "allocations"
#define BG_DEALLOCATIONS "deallocations"
#define BG_ALLOCATED_BYTES "allocated_bytes"
#define BG_DEALLOCATED_BYTES "deallocated_bytes"
#define BG_LEAKED_BYTES "leaked_bytes"
#define BG_LEAKED_PER_ITERATION "leaked_per_iteration"
#define BG_OPS_PER_SECOND "ops_per_second"
#define BG_BYTES_PER_SECOND "bytes_per_second"
#define BG_ITEMS_PER_SECOND "items_per_second"
#define BG_TOKENS_PER_SECOND "tokens_per_second"
#define BG_REQUESTS_PER_SECOND "requests_per_second"
#define BG_FAILED_REQUESTS "failed_requests"
#define BG_SERVICE_CPU_TIME "service_cpu_time"
#define BG_SERVICE_PEAK_RSS "service_peak_rss"
#define BG_INSTRUCTIONS "instructions"
#define BG_FILE_SIZE "size"

/* Instructions that Valgrind counts have this unit, so they are never compared with a CPU's. */
#define BG_SIMULATED "simulated"

/* The table ends with a NULL name. */
extern const bg_metric_kind bg_standard_metrics[];
/* Returns NULL for a name that users may give to a metric of their own. */
const bg_metric_kind *bg_standard_metric(const char *name);
/* Takes any name. A metric of the user's own has none of the properties. */
bg_metric_kind bg_metric_kind_of(const char *name);

#endif
