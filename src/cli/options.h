/* Parses the command line from one table of options, of which each command takes some. */
#ifndef BG_CLI_OPTIONS_H
#define BG_CLI_OPTIONS_H

#include <stdint.h>

#include "core/util/text.h"

/* --help lists the options in this order. */
typedef enum {
    BG_OPTION_REASON,
    BG_OPTION_FROM,
    BG_OPTION_GOOD,
    BG_OPTION_BAD,
    BG_OPTION_RANGE,
    BG_OPTION_METRIC,
    BG_OPTION_FORMAT,
    BG_OPTION_TO,
    BG_OPTION_CI,
    BG_OPTION_BASE,
    BG_OPTION_AGAINST,
    BG_OPTION_HEAD,
    BG_OPTION_MODE,
    BG_OPTION_FILTER,
    BG_OPTION_SHARD,
    BG_OPTION_RUNS,
    BG_OPTION_MAX_TIME,
    BG_OPTION_DEADLINE,
    BG_OPTION_ALL,
    BG_OPTION_NO_EXPLAIN,
    BG_OPTION_MACHINE,
    BG_OPTION_STRICT,
    BG_OPTION_JUNIT,
    BG_OPTION_TAP,
    BG_OPTION_JSON,
    BG_OPTION_MARKDOWN,
    BG_OPTION_HTML,
    BG_OPTION_FOLDED,
    BG_OPTION_VERBOSE,
    BG_OPTION_SUITES,
    BG_OPTION_BASELINES,
    BG_OPTION_CACHE,
    BG_OPTION_CACHE_SIZE,
    BG_OPTION_DIRECTORY,
    BG_OPTION_HELP,
    BG_OPTION_COUNT
} bg_option;

#define BG_TAKES(name) (UINT64_C(1) << BG_OPTION_##name)
#define BG_TAKES_REPORTS                                                                      \
    (BG_TAKES(JUNIT) | BG_TAKES(TAP) | BG_TAKES(JSON) | BG_TAKES(MARKDOWN) | BG_TAKES(HTML) | \
     BG_TAKES(STRICT) | BG_TAKES(VERBOSE))
#define BG_TAKES_FOLDERS (BG_TAKES(SUITES) | BG_TAKES(BASELINES) | BG_TAKES(CACHE))

typedef struct {
    bg_arena *arena; /* memory that lasts as long as the program */
    uint64_t taken;  /* the options that the command takes */
    bg_strings operands;
    size_t plain_operands;              /* how many operands came before any "--" */
    bg_strings values[BG_OPTION_COUNT]; /* Each option's values. A flag has "". */
} bg_arguments;

/* Returns the option's last value, or NULL if it was not given. */
const char *bg_option_value(const bg_arguments *arguments, bg_option option);
/* Returns the option's name, without its dashes. */
const char *bg_option_name(bg_option option);

/*
 * Adds `words` to *arguments. Every command takes -C and --help, besides `taken`. After a mistake
 * the remaining words are still read, and the error describes the first mistake.
 */
int bg_parse_arguments(bg_arguments *arguments, bg_strings words, uint64_t taken, bg_error *err);
void bg_describe_options(bg_text *out, uint64_t taken);

#endif
