/* The exit codes that count as a command's success. An empty list stands for 0 alone. */
#ifndef BG_CORE_MODEL_EXIT_CODES_H
#define BG_CORE_MODEL_EXIT_CODES_H

#include <stdbool.h>

#include "core/util/arena.h"

typedef BG_LIST(int) bg_exit_codes;

static inline bool bg_allows_exit(bg_exit_codes codes, int code)
{
    BG_EACH(const int, each, codes)
        if (*each == code)
            return true;
    return !codes.count && !code;
}

#endif
