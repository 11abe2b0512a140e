/* Failures travel upward as text. Functions that can fail return 0, or -1 with *err filled. */
#ifndef BG_CORE_UTIL_ERROR_H
#define BG_CORE_UTIL_ERROR_H

#define BG_PRINTF(string, first) __attribute__((format(printf, string, first)))

/* A message says what is wrong, where, and what to do. It may span lines, with no final newline. */
typedef struct {
    char message[4096];
} bg_error;

BG_PRINTF(2, 3) void bg_error_set(bg_error *err, const char *format, ...);
/* Puts "CONTEXT: " before the message already there. */
BG_PRINTF(2, 3) void bg_error_prefix(bg_error *err, const char *format, ...);

/* These are macros, so that compilers and analysers see the -1 in `return bg_fail(err, ...)`. */
#define bg_fail(err, ...) (bg_error_set(err, __VA_ARGS__), -1)
#define bg_fail_within(err, ...) (bg_error_prefix(err, __VA_ARGS__), -1)

#endif
