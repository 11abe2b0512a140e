/* Escapes users' text for XML and HTML. */
#ifndef BG_OUTPUT_RENDER_XML_H
#define BG_OUTPUT_RENDER_XML_H

#include "core/util/text.h"

/* Returns `text` as one line that is safe in an element, in a quoted attribute and in a CI log. */
const char *bg_xml(bg_arena *arena, const char *text);

#endif
