/* Answers one question a line, "FUNCTION NUMBER...", for comparison with SciPy. */
#include <stdio.h>
#include <stdlib.h>

#include "core/stats/estimate.h"
#include "core/stats/stats.h"

static void out_of_memory(void *context)
{
    (void)context;
    abort();
}

static bg_numbers slice(bg_numbers numbers, size_t from, size_t to)
{
    return (bg_numbers){.items = numbers.items + from, .count = to - from};
}

/* The numbers are the risk, the size of the base's sample, the base's, and head's. */
static void estimate(bg_arena *arena, bg_numbers x, const char *function)
{
    size_t middle = 2 + (size_t)x.items[1];
    bg_metric base = {.samples = slice(x, 2, middle)},
              head = {.samples = slice(x, middle, x.count)};
    base.value = bg_median(arena, base.samples);
    head.value = bg_median(arena, head.samples);
    bg_risks risks = {x.items[0], x.items[0]};
    bool paired = !bg_equal(function, "unpaired");
    bg_ratio cost = bg_equal(function, "mean")
                        ? bg_estimate_mean_cost(arena, &base, &head, paired, risks).cost
                        : bg_estimate_cost(arena, &base, &head, paired, risks).cost;
    printf("%.17g %.17g %.17g\n", cost.ratio, cost.low, cost.high);
}

static void answer(bg_arena *arena, const char *function, bg_numbers x)
{
    const double *n = x.items;
    if (bg_equal(function, "student"))
        printf("%.17g\n", bg_student_critical(n[0], n[1]));
    else if (bg_equal(function, "normal"))
        printf("%.17g\n", bg_normal_critical(n[0]));
    else if (bg_equal(function, "binomial"))
        printf("%.17g\n", bg_binomial_tail((size_t)n[0], (size_t)n[1], n[2]));
    else if (bg_equal(function, "quantile"))
        printf("%.17g\n", bg_quantile(bg_sorted(arena, slice(x, 1, x.count)), n[0]));
    else
        estimate(arena, x, function);
}

int main(void)
{
    bg_arena *arena = bg_arena_new(out_of_memory, NULL);
    static char line[1 << 16];
    while (fgets(line, sizeof line, stdin)) {
        bg_strings words = bg_split(arena, bg_trim(line), ' ');
        bg_numbers numbers = {.items = BG_NEW(arena, double, words.count + 3),
                              .count = words.count - 1};
        for (size_t i = 1; i < words.count; i++)
            numbers.items[i - 1] = strtod(words.items[i], NULL);
        answer(arena, words.items[0], numbers);
    }
    bg_arena_free(arena);
    return 0;
}
