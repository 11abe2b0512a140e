#include "util/unicode.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

#include "util/secrets.h"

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
           character == 0xFFFF; /* which XML and YAML forbid */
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

/* Where the C library lacks `encoding`, the text stays as it is, and readers reject its NULs. */
static bg_bytes from_utf16(bg_arena *arena, bg_bytes raw, const char *encoding)
{
    size_t left = raw.size, room = raw.size / 2 * 3; /* two bytes become three at most */
    char *text = bg_alloc(arena, room + 1, 1), *in = (char *)raw.data, *out = text;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return raw;
    /* Half of a surrogate pair becomes U+FFFD, so that the results after it are still read. */
    while (iconv(converter, &in, &left, &out, &room) == (size_t)-1 && errno == EILSEQ) {
        out = stpcpy(out, "\uFFFD");
        room -= 3;
        in += 2;
        left -= 2;
    }
    iconv_close(converter);
    return (bg_bytes){text, (size_t)(out - text)};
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

bg_bytes bg_normalise_text(bg_arena *arena, bg_bytes raw)
{
    /* Without a BOM, UTF-16 is known by its first character: in ASCII, one of its bytes is 0. */
    if (raw.size >= 2 && (memcmp(raw.data, "\xFF\xFE", 2) == 0 || (raw.data[0] && !raw.data[1])))
        raw = from_utf16(arena, raw, "UTF-16LE");
    else if (raw.size >= 2 &&
             (memcmp(raw.data, "\xFE\xFF", 2) == 0 || (!raw.data[0] && raw.data[1])))
        raw = from_utf16(arena, raw, "UTF-16BE");

    while (raw.size >= 3 && memcmp(raw.data, "\xEF\xBB\xBF", 3) == 0)
        raw = (bg_bytes){raw.data + 3, raw.size - 3};
    return memchr(raw.data, '\r', raw.size) ? with_line_feeds(arena, raw) : raw;
}
