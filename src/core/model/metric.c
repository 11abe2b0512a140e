#include "core/model/metric.h"

#include "core/util/text.h"
#include "core/util/units.h"

/*
 * Tables show their columns in this order. The floors keep a small figure from failing on a change
 * that is large only as a share: from 1 MiB to 1.5 MiB, say, or from no failed request to one.
 */
const bg_metric_kind bg_standard_metrics[] = {
    {BG_TIME, "ns", .group = BG_GROUP_TIME, .is_main = true},
    {BG_CPU_TIME, "ns", .heading = "CPU time"},
    {BG_CPU_PERCENT, "%", .heading = "CPU", .derived = true},
    {BG_PEAK_RSS, "bytes", .heading = "peak RSS", .group = BG_GROUP_MEMORY, .floor = BG_MEBIBYTE,
     .coarse = true, .memory_cost = BG_COST_RESIDENT, .exact_twin = BG_PEAK_HEAP},
    {BG_TOTAL_RSS, "bytes", .group = BG_GROUP_MEMORY, .floor = BG_MEBIBYTE, .coarse = true,
     .memory_cost = BG_COST_RESIDENT, .sum_of = BG_PEAK_RSS},
    {BG_PEAK_HEAP, "bytes", .heading = "peak heap", .group = BG_GROUP_MEMORY, .floor = BG_MEBIBYTE,
     .exact = true, .memory_cost = BG_COST_PEAK},
    {BG_ALLOCATIONS, "count", .heading = "allocations", .exact = true,
     .memory_cost = BG_COST_BLOCKS},
    {BG_DEALLOCATIONS, "count", .exact = true, .derived = true},
    {BG_ALLOCATED_BYTES, "bytes", .heading = "allocated", .exact = true,
     .memory_cost = BG_COST_BYTES},
    {BG_DEALLOCATED_BYTES, "bytes", .exact = true, .derived = true},
    {BG_LEAKED_BYTES, "bytes", .heading = "unfreed", .group = BG_GROUP_LEAK, .exact = true,
     .memory_cost = BG_COST_LEAKED},
    {BG_LEAKED_PER_ITERATION, "bytes", .exact = true, .derived = true},
    {BG_OPS_PER_SECOND, "ops/s", .heading = "ops/s", .higher_is_better = true, .derived = true},
    {BG_ITEMS_PER_SECOND, "items/s", .heading = "items/s", .higher_is_better = true,
     .declared = true},
    {BG_TOKENS_PER_SECOND, "tokens/s", .heading = "tokens/s", .group = BG_GROUP_TIME,
     .higher_is_better = true, .declared = true},
    {BG_FAILED_REQUESTS, "%", .group = BG_GROUP_TIME, .floor = 1},
    {BG_SERVICE_CPU_TIME, "ns", .heading = "service CPU", .group = BG_GROUP_TIME,
     .floor = BG_MILLISECOND},
    {BG_SERVICE_PEAK_RSS, "bytes", .heading = "service RSS", .group = BG_GROUP_MEMORY,
     .floor = BG_MEBIBYTE, .memory_cost = BG_COST_RESIDENT},
    {BG_INSTRUCTIONS, "count", .exact = true, .common_word = true},
    {BG_FILE_SIZE, "bytes", .group = BG_GROUP_MEMORY, .exact = true, .common_word = true},
    {0},
};

static const bg_metric_kind *find(const char *name)
{
    for (const bg_metric_kind *kind = bg_standard_metrics; kind->name; kind++)
        if (bg_equal(kind->name, name))
            return kind;
    return NULL;
}

const bg_metric_kind *bg_standard_metric(const char *name)
{
    const bg_metric_kind *kind = find(name);
    return kind && !kind->common_word ? kind : NULL;
}

bg_metric_kind bg_metric_kind_of(const char *name)
{
    const bg_metric_kind *kind = find(name);
    return kind ? *kind : (bg_metric_kind){.name = name, .unit = ""};
}
