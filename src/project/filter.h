/* Decides which results the user asked for with --filter. */
#ifndef BG_PROJECT_FILTER_H
#define BG_PROJECT_FILTER_H

#include "core/util/text.h"

/*
 * Reports whether any glob picks a result, by its name or by what precedes any slash in it, with or
 * without the suite in front. With no globs, all results are picked.
 */
bool bg_filter_picks(bg_strings globs, const char *suite, const char *name);
/* Reports whether any glob could pick the result, or one below it whose name is not known yet. */
bool bg_filter_reaches(bg_strings globs, const char *suite, const char *name);
/*
 * Returns what a harness's own names for the picked results start with, once a slash is added to
 * each. For "go/BenchmarkSort" that is "BenchmarkSort/". It is "" if nothing is known.
 */
const char *bg_filter_prefix(bg_arena *arena, bg_strings globs, const char *suite,
                             const char *benchmark);

#endif
