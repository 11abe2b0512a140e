#include "harness/common/metrics.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "core/util/text.h"
#include "core/util/units.h"

bg_input_metric bg_scaled_metric(const char *name, double scale)
{
    return (bg_input_metric){*bg_standard_metric(name), scale};
}

static bool is_operation(const char *word)
{
    static const char *const words[] = {"op",   "ops",   "operation", "operations", "it",
                                        "iter", "iters", "iteration", "iterations"};
    for (size_t i = 0; i < BG_COUNT(words); i++)
        if (strcasecmp(word, words[i]) == 0)
            return true;
    return false;
}

static double nanoseconds_in(const char *unit)
{
    /* These are "µs" as PowerShell and as Latin-1 misread it. */
    if (bg_equal(unit, "\u252c\u2561s") || bg_equal(unit, "\u00c2\u00b5s"))
        unit = "us";
    return strlen(unit) == 1 && *unit != 's' ? 0 : bg_unit_scale(unit, BG_DURATION);
}

static double bytes_in(const char *unit)
{
    return bg_ends_with(unit, "b") ? 0 : bg_unit_scale(unit, BG_SIZE); /* "Mb" may be bits. */
}

bg_input_metric bg_metric_by_unit(const char *unit, const char *fallback)
{
    char whole[48];
    snprintf(whole, sizeof whole, "%s", unit);
    char *slash = whole + strcspn(whole, "/");
    const char *per = *slash ? bg_trim(slash + 1) : NULL;
    *slash = '\0';
    const char *amount = bg_trim(whole);
    double period = !per ? 0 : bg_equal(per, "m") ? 60 * BG_SECOND : nanoseconds_in(per);

    if (nanoseconds_in(amount) > 0 && (!per || is_operation(per)))
        return bg_scaled_metric(BG_TIME, nanoseconds_in(amount));
    if (period > 0 && is_operation(amount))
        return bg_scaled_metric(BG_OPS_PER_SECOND, BG_SECOND / period);
    if (period > 0 && bytes_in(amount) > 0)
        return (bg_input_metric){{"bytes_per_second", "B/s", .higher_is_better = true},
                                 bytes_in(amount) * BG_SECOND / period};
    if (bytes_in(amount) > 0 && (!per || is_operation(per)))
        return (bg_input_metric){{fallback, "bytes", .higher_is_better = false}, bytes_in(amount)};
    return (bg_input_metric){{fallback, unit, .higher_is_better = period > 0}, 1};
}

bg_input_metric bg_time_in(const char *unit)
{
    double scale = nanoseconds_in(unit);
    return bg_scaled_metric(BG_TIME, scale > 0 ? scale : bg_unit_scale(unit, BG_DURATION));
}

bg_input_metric bg_throughput_in(const char *unit)
{
    static const char prefixes[] = "KMGTP";
    const char *prefix = *unit ? strchr(prefixes, *unit) : NULL, *rest = unit + (prefix != NULL);
    double scale = prefix ? pow(1000, (double)(prefix - prefixes + 1)) : 1;
    if (bg_equal(rest, "elem/s") || bg_equal(rest, "item/s") || bg_equal(rest, "char/s"))
        return bg_scaled_metric(BG_ITEMS_PER_SECOND, scale);
    if (!bg_equal(rest, "b/s"))
        return bg_metric_by_unit(unit, unit);
    bg_input_metric bits = bg_metric_by_unit("B/s", unit);
    bits.scale = scale / 8;
    return bits;
}

static bool is_rate_name(const char *name)
{
    static const char *const parts[] = {"per_sec", "per-sec",    "per sec",   "persec",
                                        "/sec",    "throughput", "bandwidth", "flops"};
    for (size_t i = 0; i < BG_COUNT(parts); i++)
        if (strcasestr(name, parts[i]))
            return true;
    return bg_ends_with(name, "/s");
}

bool bg_is_rate_unit(const char *unit)
{
    static const char *const endings[] = {"Hz",  "fps", "FPS", "bps", "Bps", "qps",
                                          "QPS", "rps", "RPS", "tps", "TPS", "IOPS"};
    for (size_t i = 0; i < BG_COUNT(endings); i++)
        if (bg_ends_with(unit, endings[i]))
            return true;
    return is_rate_name(unit);
}

bg_input_metric bg_metric_by_name(const char *name, const char *unit)
{
    const bg_metric_kind *standard = bg_standard_metric(name);
    if (standard && !bg_equal(standard->unit, "ns")) /* A time might be in any unit. */
        return (bg_input_metric){*standard, 1};
    if (bg_equal(name, "bytes_per_second"))
        return bg_metric_by_unit("B/s", name);
    return (bg_input_metric){{name, unit, .higher_is_better = is_rate_name(name)}, 1};
}

bg_input_metric bg_metric_by_unit_alone(const char *unit)
{
    bg_input_metric input = bg_metric_by_unit(unit, *unit ? unit : "value");
    if (bg_equal(input.kind.unit, "bytes"))
        input.kind.name = BG_FILE_SIZE;
    else if (!bg_equal(input.kind.unit, "ns"))
        input.kind.higher_is_better |= bg_is_rate_unit(unit);
    return input;
}

bool bg_unit_says_better(const char *unit)
{
    bg_metric_kind kind = bg_metric_by_unit_alone(unit).kind;
    return kind.higher_is_better || bg_equal(kind.unit, "ns") || bg_equal(kind.unit, "bytes");
}
