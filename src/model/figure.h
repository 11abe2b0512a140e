/* What a benchmark with `format: text` looks for in its command's output. */
#ifndef BG_MODEL_FIGURE_H
#define BG_MODEL_FIGURE_H

#include "util/arena.h"

#define BG_TEXT_FORMAT "text"

typedef struct {
    const char *name;  /* NULL where the first of two groups gives it */
    const char *match; /* a POSIX extended regular expression, whose last group is the value */
    const char *unit;  /* "" where there is none */
} bg_figure;
typedef BG_LIST(bg_figure) bg_figures;

#endif
