/* Parses YAML into a tree of bounded size, with aliases and `<<` resolved and no key repeated. */
#ifndef BG_PROJECT_SUITE_DOCUMENT_H
#define BG_PROJECT_SUITE_DOCUMENT_H

#include "core/util/text.h"

enum {
    BG_DEPTH_LIMIT = 64,
    BG_WEIGHT_LIMIT = 64 << 20, /* the most bytes of a suite with its aliases written out */
    BG_NODE_WEIGHT = 12,        /* the bytes counted for each node, besides its text */
};

typedef enum { BG_NODE_NULL, BG_NODE_SCALAR, BG_NODE_LIST, BG_NODE_MAP } bg_node_kind;

typedef struct {
    unsigned line, column; /* Both count from 1. */
} bg_position;

typedef struct bg_node bg_node;

/* A field is an entry of a map, or an item of a list, which has no key. */
typedef struct {
    const bg_node *key, *value;
} bg_field;

/* Aliases share their anchor's node, so a finished node never changes. */
struct bg_node {
    bg_node_kind kind;
    bool anchored;
    bg_position at;
    unsigned height;  /* the levels of lists and maps in it */
    size_t weight;    /* its size in bytes, with every alias written out */
    const char *text; /* a scalar's text, or "" for a list or map */
    BG_LIST(bg_field) entries;
};

/* On failure *at is the place of the mistake. An empty document is a null node. */
int bg_document_parse(const bg_node **out, bg_position *at, bg_arena *arena, bg_bytes text,
                      bg_error *err);

/* Returns the entry of a map that has this key, or NULL. */
const bg_field *bg_node_find(const bg_node *map, const char *key);

/* Explains the syntax error at which libyaml stopped. `text` is the input that it was given. */
struct yaml_parser_s;
void bg_explain_syntax(bg_position *at, bg_error *err, const struct yaml_parser_s *parser,
                       bg_bytes text);

#endif
