#include "output/render/xml.h"

#include "core/util/secrets.h"
#include "core/util/unicode.h"

static const char *const entities[] = {
    ['<'] = "&lt;",   ['>'] = "&gt;",  ['&'] = "&amp;",  ['"'] = "&quot;",
    ['\''] = "&#39;", ['\t'] = "&#9;", ['\n'] = "&#10;",
};

const char *bg_xml(bg_arena *arena, const char *text)
{
    bg_text out = {.arena = arena};
    bool blank = true;
    for (const char *at = bg_mask(arena, text); *at;) {
        /* Unlike bg_printable(), this can hide GitHub's commands without changing the text. */
        bool command = (blank && bg_after(at, "::")) || bg_after(at, "##[");
        uint32_t character = bg_utf8_next(&at);
        blank = blank && (character == ' ' || character > 0x7F);
        if (character < BG_COUNT(entities) && entities[character])
            bg_text_add(&out, entities[character]);
        else if (command)
            bg_text_addf(&out, "&#%u;", character);
        else if (bg_is_control(character))
            bg_text_addf(&out, character < 0x100 ? "\\x%02x" : "\\u%04x", character);
        else
            bg_text_add_character(&out, character);
    }
    return bg_text_string(&out);
}
