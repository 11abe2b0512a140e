/* Quantities as people write and read them. Inside, times are nanoseconds and sizes bytes. */
#ifndef BG_CORE_UTIL_UNITS_H
#define BG_CORE_UTIL_UNITS_H

#include <stdbool.h>
#include <stdint.h>

#include "core/util/arena.h"
#include "core/util/error.h"

#define BG_MILLISECOND 1e6
#define BG_SECOND 1e9
#define BG_MEBIBYTE 1048576.0

typedef enum { BG_DURATION, BG_SIZE, BG_FRACTION, BG_PLAIN_NUMBER } bg_dimension;

/* Returns what one `unit` is worth ("ms" gives 1e6), or 0 if it is no unit of that dimension. */
double bg_unit_scale(const char *unit, bg_dimension dimension);
/* Reads "200 ms", "64MiB" or "10%". The quantity is finite and not negative. */
int bg_parse_quantity(double *out, const char *text, bg_dimension dimension, bg_error *err);

/* A label is returned by value, for use in one expression: puts(bg_show(ns, "ns").text). */
typedef struct {
    char text[64];
} bg_label;

/* Shows three digits in a fitting unit: "1.20 ms", "8.00 MiB", "12.3k ops/s". NaN is "-". */
bg_label bg_show(double value, const char *unit);
/* Shows a ratio as a change: "+15.8%", "-3.0%", and "12.5x" from ten times up. NaN is "-". */
bg_label bg_show_change(double ratio);
/* Shows seconds since 1970 as a day in UTC: "2024-03-09". */
bg_label bg_show_day(int64_t time);

double bg_round_to_digits(double value, int digits);

#endif
