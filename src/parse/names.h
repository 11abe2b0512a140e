/* Taking out of a result's name what differs from one run or machine to the next. */
#ifndef BG_PARSE_NAMES_H
#define BG_PARSE_NAMES_H

#include "util/text.h"

/* Masks secrets, and shortens private paths: "/home/ann/m.gguf" becomes "m.gguf". */
const char *bg_without_private_paths(bg_arena *arena, const char *text);
/*
 * Masks secrets, and drops objects' addresses: "<function f at 0x7f10aa001000>" is "<function f>".
 */
const char *bg_lasting_name(bg_arena *arena, const char *name);
/* Also drops bare numbers that look like addresses. Those may be constants, so this is a guess. */
const char *bg_without_likely_addresses(bg_arena *arena, const char *name);

#endif
