/* Reading XML, through expat. */
#ifndef BG_CORE_PARSE_XML_H
#define BG_CORE_PARSE_XML_H

#include "core/parse/json.h"

typedef struct bg_element {
    const char *name;
    bg_properties attributes;
    BG_LIST(struct bg_element *) children;
    struct bg_element *parent;
    size_t line;
    bool is_closed; /* false if the text was cut off within the element */
} bg_element;

/*
 * Parses the element that `text` starts with, on `line` of the input, and ignores its character
 * data and what follows it. Returns NULL on failure, or if the text is cut off in the first tag.
 */
const bg_element *bg_parse_xml(bg_parser *parser, bg_arena *arena, bg_bytes text, size_t line);

/* These accept a NULL element, and return NULL if there is no such attribute or child. */
const char *bg_attribute(const bg_element *element, const char *name);
const bg_element *bg_child(const bg_element *element, const char *name);

#endif
