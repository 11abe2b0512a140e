#include "core/stats/search.h"

#include <math.h>

/* A step explains most of the change if it is this share of it, which leaves room for noise. */
static const double MOST_OF_CHANGE = 0.6;
/* A culprit's lower bound must clear this share of the line, so that it is more than noise. */
static const double SURE_SHARE = 0.3;
/* A commit that is this share of the change from both ends is evidence of a gradual change. */
static const double CLEAR_OF_ENDS = 0.3;
/* Growth from zero is an infinite ratio, which is capped so that it has a half-way point. */
static const double LARGEST_TOTAL = 1e6;

/* The ratio that is `share` of the way from the good commit to the bad one. */
static double part_way(const bg_search *search, double share)
{
    return pow(fmin(search->total, LARGEST_TOTAL), share);
}

double bg_culprit_line(const bg_search *search)
{
    return fmin(part_way(search, MOST_OF_CHANGE), 1 + search->threshold);
}

bool bg_is_culprit(const bg_search *search, bg_ratio step)
{
    double line = bg_culprit_line(search);
    return step.ratio > line && step.low > 1 + SURE_SHARE * (line - 1);
}

/* Returns the commit nearest the middle that is not known to be unusable, or else `low`. */
static size_t next_probe(const bool *unusable, size_t low, size_t high)
{
    size_t middle = low + (high - low) / 2;
    for (size_t distance = 0; distance < high - low; distance++) {
        if (middle + distance < high && middle + distance > low && !unusable[middle + distance])
            return middle + distance;
        if (middle > low + distance && !unusable[middle - distance])
            return middle - distance;
    }
    return low;
}

/* Closes in on where the cost passes half way. Counts the commits that were clearly in between. */
static int narrow(bg_search_result *out, size_t *in_between, bool *unusable,
                  const bg_search *search)
{
    double line = part_way(search, 0.5);
    out->before = 0;
    out->after = search->count - 1;
    for (size_t probe; (probe = next_probe(unusable, out->before, out->after)) != out->before;) {
        bg_ratio cost;
        if (search->measure(&cost, search->context, 0, probe, line) < 0)
            return -1;
        if (isnan(cost.ratio))
            unusable[probe] = true;
        else
            *(cost.ratio > line ? &out->after : &out->before) = probe;
        *in_between += cost.ratio > part_way(search, CLEAR_OF_ENDS) &&
                       cost.ratio < part_way(search, 1 - CLEAR_OF_ENDS);
    }
    return 0;
}

int bg_search_step(bg_search_result *out, bg_arena *scratch, const bg_search *search)
{
    bool *unusable = BG_NEW(scratch, bool, search->count);
    double line = bg_culprit_line(search);
    for (int attempt = 0; attempt < 2; attempt++) {
        size_t in_between = 0;
        if (narrow(out, &in_between, unusable, search) < 0 ||
            search->measure(&out->step, search->context, out->before, out->after, line) < 0)
            return -1;

        bg_ratio step = out->step;
        if (bg_is_culprit(search, step)) {
            out->outcome = out->after == out->before + 1 ? BG_FOUND : BG_AMBIGUOUS;
            return 0;
        }
        out->outcome = step.high <= line ? BG_GRADUAL : BG_UNCERTAIN;
        /* If there is neither a step here nor a slope on the way, noise chose the wrong half. */
        if (out->outcome == BG_GRADUAL && in_between > 1)
            break;
    }
    return 0;
}
