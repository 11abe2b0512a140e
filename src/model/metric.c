#include "model/metric.h"

#include "util/text.h"
#include "util/units.h"

const bg_metric_kind bg_standard_metrics[] = {
    {"time", "ns", .group = BG_GROUP_TIME},
    {"cpu_time", "ns", .group = BG_GROUP_NONE},
    {"cpu_percent", "%", .derived = true},
    {"peak_rss", "bytes", .group = BG_GROUP_MEMORY, .floor = BG_MEBIBYTE, .coarse = true},
    {BG_TOTAL_RSS, "bytes", .group = BG_GROUP_MEMORY, .floor = BG_MEBIBYTE, .coarse = true},
    {"peak_heap", "bytes", .group = BG_GROUP_MEMORY, .floor = BG_MEBIBYTE, .exact = true},
    {"allocations", "count", .exact = true},
    {"deallocations", "count", .exact = true, .derived = true},
    {"allocated_bytes", "bytes", .exact = true},
    {"deallocated_bytes", "bytes", .exact = true, .derived = true},
    {"leaked_bytes", "bytes", .group = BG_GROUP_LEAK, .exact = true},
    {"leaked_per_iteration", "bytes", .exact = true, .derived = true},
    {"ops_per_second", "ops/s", .higher_is_better = true, .derived = true},
    {"items_per_second", "items/s", .higher_is_better = true},
    {"tokens_per_second", "tokens/s", .higher_is_better = true, .group = BG_GROUP_TIME},
    {"failed_requests", "%", .group = BG_GROUP_TIME, .floor = 1},
    {"service_cpu_time", "ns", .group = BG_GROUP_TIME, .floor = BG_MILLISECOND},
    {"service_peak_rss", "bytes", .group = BG_GROUP_MEMORY, .floor = BG_MEBIBYTE},
    {BG_INSTRUCTIONS, "count", .exact = true, .common_word = true},
    {"size", "bytes", .group = BG_GROUP_MEMORY, .exact = true, .common_word = true},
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
