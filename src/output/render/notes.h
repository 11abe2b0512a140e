/* Collects notes about benchmarks, so that a note that several share is printed once. */
#ifndef BG_OUTPUT_RENDER_NOTES_H
#define BG_OUTPUT_RENDER_NOTES_H

#include "core/util/map.h"
#include "core/util/text.h"

/* Start with `bg_notes notes = {.arena = arena}`. Strings are borrowed. */
typedef struct {
    bg_arena *arena;
    BG_LIST(struct bg_note) all;
    bg_map index;
} bg_notes;

/* Does nothing for a NULL text. */
void bg_notes_add(bg_notes *notes, const char *text, const char *subject);
bool bg_notes_shared(const bg_notes *notes, const char *text);
/* Appends each shared note, and names its subjects unless all `total` of them share it. */
void bg_notes_list_shared(bg_strings *out, const bg_notes *notes, size_t total);

#endif
