/* The suite reader's files share this state. Each bg_take_ function reads one entry's value. */
#ifndef BG_PROJECT_SUITE_READER_H
#define BG_PROJECT_SUITE_READER_H

#include "core/util/units.h"
#include "project/suite/document.h"
#include "project/suite/suite.h"

enum {
    BG_PARAMETER_NAME_LIMIT = 64, /* the most bytes in a name, which is copied to the stack */
    BG_SLOW_CHECK_WEIGHT = 256,   /* the bytes that a slow check counts as, to bound their number */
};

typedef struct {
    bg_arena *arena;   /* the arena that owns the suite */
    bg_arena *scratch; /* an arena that is freed when reading ends */
    bg_error *err;
    bg_position at; /* where the mistake is */
    size_t weight;  /* the bytes that the suite has expanded to so far */

    bg_map params;         /* the index in `values` of each current parameter, by name */
    bg_strings values;     /* the parameters' values in the combination being read */
    bool at_top;           /* The defaults are being read, so no parameters are known yet. */
    bool has_harness;      /* The benchmark, or at the top any benchmark, has a `format`. */
    bg_map shared_metrics; /* the harnesses' own metrics that the defaults name */
    bg_strings formats;
} bg_reader;

#define bg_reject(reader, node, ...) \
    ((reader)->at = (node)->at, bg_fail((reader)->err, __VA_ARGS__))

/* Borrows a static array as a list. */
#define BG_WORDS(array) ((bg_strings){(const char **)(array), BG_COUNT(array), 0})

/* values.c */

/* Counts `weight` against the limit on expansion. */
int bg_reader_weigh(bg_reader *reader, const bg_node *node, size_t weight);
/* Returns "did you mean 'x'?", or else a list of the choices. */
const char *bg_reader_advise(bg_reader *reader, const char *word, bg_strings choices);
/* These read an entry's list, each item as an entry. A single value counts as a list of one. */
size_t bg_item_count(const bg_field *entry);
bg_field bg_item(const bg_field *entry, size_t index);

/* A null counts as an empty map. */
int bg_expect_map(bg_reader *reader, const bg_field *entry, const char *example);
int bg_expect_list(bg_reader *reader, const bg_field *entry, const char *example);
int bg_expect_text(bg_reader *reader, const bg_field *entry);

/* Copies the text into the suite's arena, with each ${parameter} replaced. */
int bg_take_text(const char **out, bg_reader *reader, const bg_field *entry);
int bg_take_path(const char **out, bg_reader *reader, const bg_field *entry);
int bg_take_choice(size_t *out, bg_reader *reader, const bg_field *entry, bg_strings choices);
bool bg_spells_flag(bool *out, const char *text);
int bg_take_flag(bool *out, bg_reader *reader, const bg_field *entry);
int bg_take_quantity(double *out, bg_reader *reader, const bg_field *entry, bg_dimension dimension);
int bg_take_count(size_t *out, bg_reader *reader, const bg_field *entry, size_t least);
/* A null leaves the command absent. */
int bg_take_command(bg_command *out, bg_reader *reader, const bg_field *entry);

/* keys.c */

typedef enum {
    BG_IN_SUITE = 1,
    BG_IN_BENCHMARK = 2,
    BG_IN_STAGE = 4,
    BG_IN_THRESHOLDS = 8,
    BG_IN_RESULTS = 16,
    BG_IN_FIGURE = 32
} bg_scope;

/* Rejects any key of `map` that does not belong in `scope`. */
int bg_expect_keys(bg_reader *reader, const bg_node *map, bg_scope scope);
/* Returns the entries at the suite's top that are defaults for its benchmarks. */
const bg_node *bg_defaults_of(bg_reader *reader, const bg_node *top);
/* Returns `own` plus the entries of `defaults` that it lacks. Maps are merged key by key. */
const bg_node *bg_inherit(bg_reader *reader, const bg_node *own, const bg_node *defaults);

/* policy.c reads the policy of a benchmark, or of the defaults. */
int bg_take_policy(bg_policy *out, bg_reader *reader, const bg_node *map);

/* figures.c reads `figures`, once the benchmark's name, format and policy have been read. */
int bg_take_figures(bg_benchmark *out, bg_reader *reader, const bg_node *map);

/* benchmark.c */

/* Reads the keys that a benchmark can inherit from its suite. */
int bg_take_settings(bg_benchmark *out, bg_reader *reader, const bg_node *map);
/* Checks that `map` is a benchmark or a stage, and reads its name. */
int bg_take_name(const char **out, bg_reader *reader, const bg_node *map, bg_scope scope);
/* Reads everything but the name and line, with the current values of the parameters. */
int bg_take_benchmark(bg_benchmark *out, bg_reader *reader, const bg_node *map);

#endif
