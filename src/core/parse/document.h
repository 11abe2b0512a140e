/*
 * Finds JSON documents among log lines. The records in a list of results are located but not yet
 * parsed. Parsing them one at a time saves memory, and keeps the complete ones where the output was
 * cut off.
 */
#ifndef BG_CORE_PARSE_DOCUMENT_H
#define BG_CORE_PARSE_DOCUMENT_H

#include "core/parse/json.h"

typedef struct {
    const char *start;
    cJSON *header;             /* the top-level value without its records; NULL for a list */
    bool has_list;             /* whether it is a list of records, or has one as a member */
    BG_LIST(bg_bytes) records; /* the unparsed records, with no NUL after them */
    const char *error_at;      /* where the text stops being JSON, or NULL */
} bg_document;

/*
 * Google Benchmark and Python write NaN and Infinity, which JSON forbids. They become null in an
 * object, but an infinite number in an array, since null may mean something else there.
 */
bg_bytes bg_replace_non_finite(bg_arena *arena, bg_bytes text);

/* Finds the first document in *rest, and moves past it. The caller deletes out->header. */
bool bg_next_document(bg_document *out, bg_arena *arena, bg_bytes *rest);
/* Parses a record, which the caller deletes. On failure, returns NULL and sets `error_at`. */
cJSON *bg_parse_record(bg_document *document, size_t index);

#endif
