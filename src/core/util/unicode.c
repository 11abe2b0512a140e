#include "core/util/unicode.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

#include "core/util/secrets.h"

static bool is_surrogate(uint32_t character)
{
    return character >= 0xD800 && character <= 0xDFFF;
}

uint32_t bg_utf8_next(const char **cursor)
{
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*cursor)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4)
        return BG_REPLACEMENT_CHARACTER;

    unsigned following = bytes[0] >= 0xF0 ? 3 : bytes[0] >= 0xE0 ? 2 : 1;
    uint32_t character = bytes[0] & (0x3Fu >> following);
    for (unsigned i = 1; i <= following; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return BG_REPLACEMENT_CHARACTER;
        character = character << 6 | (bytes[i] & 0x3Fu);
    }
    if (character < smallest[following] || character > 0x10FFFF || is_surrogate(character))
        return BG_REPLACEMENT_CHARACTER;
    *cursor += following;
    return character;
}

void bg_text_add_character(bg_text *text, uint32_t character)
{
    static const unsigned char lead[] = {0, 0xC0, 0xE0, 0xF0};
    unsigned following = character < 0x80 ? 0 : character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    unsigned char bytes[4];
    for (unsigned i = following; i > 0; i--, character >>= 6)
        bytes[i] = (unsigned char)(0x80 | (character & 0x3F));
    bytes[0] = (unsigned char)(lead[following] | character);
    bg_text_add_bytes(text, (const char *)bytes, following + 1);
}

bool bg_is_control(uint32_t character)
{
    return character < 0x20 || (character >= 0x7F && character <= 0x9F) ||
           (character >= 0x2028 && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069) || character == 0xFFFE ||
           character == 0xFFFF; /* XML and YAML forbid the last two. */
}

const char *bg_printable(bg_arena *arena, const char *string)
{
    bg_text text = {.arena = arena};
    bool blank = true;
    for (const char *at = bg_mask(arena, string); *at;) {
        /* GitHub's runner obeys "::" at the start of a line, and "##[" anywhere. */
        bool command = (blank && bg_after(at, "::")) || bg_after(at, "##[");
        uint32_t character = bg_utf8_next(&at);
        blank = blank && (character == ' ' || character > 0x7F);
        if (character == '\n')
            bg_text_add(&text, "\\n");
        else if (character == '\t')
            bg_text_add(&text, "\\t");
        else if (command || bg_is_control(character))
            bg_text_addf(&text, character < 0x100 ? "\\x%02x" : "\\u%04x", character);
        else
            bg_text_add_character(&text, character);
    }
    return bg_text_string(&text);
}

/* iconv takes the byte order from the mark. Text that is cut off within a character ends there. */
static int from_utf16(bg_bytes *text, bg_arena *arena, bg_error *err)
{
    size_t left = text->size, room = text->size / 2 * 3; /* Two bytes become three at most. */
    char *utf8 = bg_alloc(arena, room + 1, 1), *in = (char *)text->data, *out = utf8;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return bg_fail(err, "it is in UTF-16, which this system's iconv lacks; save it as UTF-8");
    bool invalid = iconv(converter, &in, &left, &out, &room) == (size_t)-1 && errno == EILSEQ;
    iconv_close(converter);
    if (invalid)
        return bg_fail(err, "it is marked as UTF-16, but is not valid from byte %zu; save it again",
                       text->size - left + 1);
    *text = (bg_bytes){utf8, (size_t)(out - utf8)};
    return 0;
}

static bg_bytes with_line_feeds(bg_arena *arena, bg_bytes raw)
{
    char *clean = bg_alloc(arena, raw.size + 1, 1);
    size_t size = 0;
    for (size_t i = 0; i < raw.size; i++) {
        if (raw.data[i] != '\r')
            clean[size++] = raw.data[i];
        else if (i + 1 == raw.size || (raw.data[i + 1] != '\n' && raw.data[i + 1] != '\r'))
            clean[size++] = '\n';
    }
    return (bg_bytes){clean, size};
}

int bg_decode_text(bg_bytes *text, bg_arena *arena, bg_error *err)
{
    if ((bg_after(text->data, "\xFF\xFE") || bg_after(text->data, "\xFE\xFF")) &&
        from_utf16(text, arena, err) < 0)
        return -1;
    if (memchr(text->data, '\0', text->size))
        return bg_fail(err, "it holds NUL bytes, so it is corrupt, compressed, in mixed encodings "
                            "or in UTF-16 without a byte-order mark; save it as UTF-8 text");
    while (bg_after(text->data, "\uFEFF"))
        *text = (bg_bytes){text->data + 3, text->size - 3};
    if (memchr(text->data, '\r', text->size))
        *text = with_line_feeds(arena, *text);
    return 0;
}
