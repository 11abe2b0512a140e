#include "core/stats/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

void bg_sort(double *values, size_t count)
{
    size_t in_order = 1;
    while (in_order < count && values[in_order - 1] <= values[in_order])
        in_order++;
    if (in_order < count)
        qsort(values, count, sizeof *values, ascending);
}

bg_numbers bg_sorted(bg_arena *arena, bg_numbers values)
{
    bg_numbers copy = {.items = BG_NEW(arena, double, values.count), .count = values.count};
    if (values.count)
        memcpy(copy.items, values.items, values.count * sizeof *values.items);
    bg_sort(copy.items, copy.count);
    return copy;
}

double bg_quantile(bg_numbers sorted, double share)
{
    if (!sorted.count)
        return NAN;
    double position = share * (double)(sorted.count - 1);
    size_t below = (size_t)position;
    double beyond = position - (double)below, value = sorted.items[below];
    return beyond > 0 ? value + beyond * (sorted.items[below + 1] - value) : value;
}

double bg_median(bg_arena *scratch, bg_numbers values)
{
    return bg_quantile(bg_sorted(scratch, values), 0.5);
}

bg_percentiles bg_percentiles_of(bg_arena *scratch, bg_numbers values)
{
    bg_numbers sorted = bg_sorted(scratch, values);
    return (bg_percentiles){bg_quantile(sorted, 0.5), bg_quantile(sorted, 0.9),
                            bg_quantile(sorted, 0.99)};
}

double bg_mean(bg_numbers values)
{
    double sum = 0;
    BG_EACH(const double, value, values)
        sum += *value;
    return sum / (double)values.count;
}

double bg_variance(bg_numbers values)
{
    double mean = bg_mean(values), squares = 0;
    BG_EACH(const double, value, values)
        squares += (*value - mean) * (*value - mean);
    return squares / ((double)values.count - 1);
}

bg_numbers bg_thinned(bg_arena *arena, bg_numbers values)
{
    /* This many show the shape of the samples and keep reports small. An odd count has a median. */
    enum { KEPT = 31 };
    bg_numbers sorted = bg_sorted(arena, values);
    if (sorted.count <= KEPT)
        return sorted;
    bg_numbers thinned = {.items = BG_NEW(arena, double, KEPT), .count = KEPT};
    for (size_t i = 0; i < KEPT; i++)
        thinned.items[i] = bg_quantile(sorted, ((double)i + 0.5) / KEPT);
    return thinned;
}

static double normal_tail(double z, double degrees)
{
    (void)degrees;
    return erfc(z / sqrt(2)) / 2;
}

/* The regularised incomplete beta function, by its hypergeometric series (DLMF 8.17.8). */
static double incomplete_beta(double x, double a, double b)
{
    if (x <= 0)
        return 0;
    if (x > (a + 1) / (a + b + 2))
        return 1 - incomplete_beta(1 - x, b, a);
    double term = 1, sum = 1;
    for (unsigned n = 0; term > sum * 1e-15; n++) {
        term *= x * (a + b + n) / (a + 1 + n);
        sum += term;
    }
    return sum / a * exp(a * log(x) + b * log1p(-x) + lgamma(a + b) - lgamma(a) - lgamma(b));
}

static double student_tail(double t, double degrees)
{
    return incomplete_beta(degrees / (degrees + t * t), degrees / 2, 0.5) / 2;
}

/* Bisects for the positive value whose upper tail is `tail`. */
static double invert(double (*tail_of)(double, double), double tail, double degrees)
{
    double low = 0, high = 4;
    while (tail_of(high, degrees) > tail && high < 1e15)
        high *= 4;
    while (high - low > high * 1e-9) {
        double middle = (low + high) / 2;
        *(tail_of(middle, degrees) > tail ? &low : &high) = middle;
    }
    return high;
}

double bg_normal_critical(double tail)
{
    return invert(normal_tail, tail, 0);
}

double bg_student_critical(double tail, double degrees)
{
    return invert(student_tail, tail, degrees);
}

double bg_binomial_tail(size_t successes, size_t trials, double chance)
{
    if (!successes || successes > trials)
        return successes ? 0 : 1;
    return incomplete_beta(chance, (double)successes, (double)(trials - successes + 1));
}

size_t bg_median_rank(size_t count, double tail)
{
    /* `chance` is the chance that at most `rank` samples lie under the median. */
    double n = (double)count, log_term = -n * M_LN2, chance = exp(log_term);
    size_t rank = 0;
    for (; chance <= tail; rank++) {
        log_term += log((n - (double)rank) / (double)(rank + 1));
        chance += exp(log_term);
    }
    return rank;
}

size_t bg_shift_rank(size_t n, size_t m, double tail)
{
    /* Beyond 20 samples a side, U is close to normal, and counting its ways is not worth it. */
    enum { EXACT_UP_TO = 400 };
    double pairs = (double)n * (double)m;
    if (n * m > EXACT_UP_TO) {
        double deviation = sqrt(pairs * (double)(n + m + 1) / 12);
        return (size_t)fmax(0, pairs / 2 - bg_normal_critical(tail) * deviation + 0.5);
    }

    /* The ways to reach each U are the coefficients of a Gaussian binomial. */
    double ways[EXACT_UP_TO + 1] = {1}, total = 1;
    for (size_t i = 1; i <= n; i++) {
        for (size_t u = n * m; u >= m + i; u--)
            ways[u] -= ways[u - m - i];
        for (size_t u = i; u <= n * m; u++)
            ways[u] += ways[u - i];
        total *= (double)(m + i) / (double)i;
    }
    size_t rank = 0;
    double below = ways[0];
    while (below <= tail * total)
        below += ways[++rank];
    return rank;
}
