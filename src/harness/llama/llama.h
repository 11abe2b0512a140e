/*
 * llama-bench's CSV, Markdown and simplified records are all converted to the record that -o json
 * writes, and then read as that. A measurement keeps the hardware, model and settings as its
 * context, and the other fields as its details.
 */
#ifndef BG_HARNESS_LLAMA_LLAMA_H
#define BG_HARNESS_LLAMA_LLAMA_H

#include "harness/common/reader.h"

#define BG_LLAMA_NAME "llama-bench"
/* This value of `flash_attn` lets the backend choose. It is the default wherever it exists. */
#define BG_LLAMA_AUTO "-1"

typedef enum {
    BG_LLAMA_UNKNOWN,
    BG_LLAMA_TEXT,
    BG_LLAMA_COUNT,
    BG_LLAMA_FLAG,
    BG_LLAMA_RATE
} bg_llama_type;

typedef struct {
    const char *key;
    bg_llama_type type;
    bool is_detail;
    const char *heading;       /* the heading in Markdown, where that is not the key */
    const char *default_value; /* the value to assume where a record lacks the field, or NULL */
} bg_llama_field;

/*
 * Never returns NULL: all unknown keys share one entry, and count as settings. The entries are in
 * one array, with that one last, so their addresses can be used to sort fields.
 */
const bg_llama_field *bg_llama_field_for(const char *key);
/* Returns the key that a Markdown table's heading stands for. */
const char *bg_llama_key_for(const char *heading);

/* Markdown has columns only for settings that were given. This field lists them for reports. */
#define BG_LLAMA_OPTIONS "options"

typedef struct {
    char separator; /* the current table's separator, which is '|' in Markdown, or 0 before any */
    bg_strings keys;
    size_t first; /* the first measurement that no footer has named a build for */
    bool lacks_footer;
    bool repeats;      /* A known test has come again since the last footer. */
    const char *build; /* the commit in the last footer, or NULL */
    bg_map seen_tests; /* the tests in simplified records so far, as JSON */
} bg_llama_state;

bool bg_llama_is_heading(char *line);
void bg_llama_read_line(bg_import *import, char *line, bool unfinished);
void bg_llama_add_record(bg_import *import, const cJSON *record);
void bg_llama_warn_of_builds(bg_import *import);
void bg_llama_add_simplified(bg_import *import, const cJSON *simplified);

/* Normalises a field: it becomes the same in every output format, and loses private paths. */
bg_property bg_llama_property(bg_arena *arena, const cJSON *member);

bool bg_is_llama(const bg_measurement *measurement);
/* Returns a field from the context or the details, or NULL. */
const bg_property *bg_llama_find(const bg_measurement *measurement, const char *key);
/* Returns the field's value, or else its default, or else NULL. */
const char *bg_llama_value(const bg_measurement *measurement, const char *key);

/* Returns the kind of test: "pp", "tg" or "pp+tg". */
const char *bg_llama_kind(const bg_measurement *measurement);

typedef BG_LIST(const bg_measurement *) bg_llama_tests;
/* Adds to *keys the settings in which the tests differ from each other. */
void bg_llama_add_varying_keys(bg_strings *keys, bg_arena *arena, bg_llama_tests tests);
/* Returns the test's values of `keys`, joined into one string. */
const char *bg_llama_signature(bg_arena *arena, const bg_measurement *test, bg_strings keys);

/*
 * Writes an array of simplified records, one for each prompt test and generation test of one
 * configuration. A warning names the tests that are in no such pair.
 */
int bg_write_llama_simplified(bg_text *out, bg_run *run, const char *origin, bg_error *err);

#endif
