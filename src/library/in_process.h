/* Samples one benchmark and its baseline in this process, until its verdict is settled. */
#ifndef BG_LIBRARY_IN_PROCESS_H
#define BG_LIBRARY_IN_PROCESS_H

#include "core/model/report.h"
#include "library/registry.h"

/* `comparisons` is how many results share the risk of a false failure. */
void bg_compare_in_process(bg_result *out, bg_arena *arena, const bg_suite *suite,
                           const bg_registered *benchmark, size_t comparisons);

#endif
