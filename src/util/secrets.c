#include "util/secrets.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "util/file.h"
#include "util/map.h"

#define MASK "***"
/* Shells and JSON add these around and inside a value, so they count on neither side. */
#define QUOTING "\\\"'"

/* A shorter value is a switch such as `true`, and masking it would garble other words. */
enum { SHORTEST = 6 };
/* A key may also be what a program sorts or caches by, unless it is as long as a credential. */
enum { SHORTEST_KEY = 16 };

static struct {
    bg_arena *arena;
    bg_strings values, settings;
    bg_strings exempt;
    bg_map is_exempt;
} known;

static bool matches_any(const char *name, const char *const *patterns)
{
    for (; *patterns; patterns++)
        if (fnmatch(*patterns, name, FNM_CASEFOLD) == 0)
            return true;
    return false;
}

static bool is_secret(const char *name, const char *value)
{
    static const char *const marks[] = {
        "*TOKEN",       "*TOKEN[_0-9]*", "*SECRET*",      "*PASSWORD*",      "*PASSWD*", "*_PASS",
        "*PASSPHRASE*", "SSHPASS",       "*_PWD",         "*CREDENTIAL*",    "*_PAT",    "*_AUTH",
        "*API*KEY*",    "*ACCESS_KEY*",  "*PRIVATE_KEY*", "*AUTHORIZATION*", NULL};
    static const char *const keys[] = {"*KEY", NULL};
    static const char *const about[] = {"*_COUNT", "*_LENGTH", "*_LIMIT", "*_SIZE",
                                        "*_NAME",  "*_TYPE",   "*_FILE",  NULL};
    bool is_marked =
        matches_any(name, marks) || (matches_any(name, keys) && strlen(value) >= SHORTEST_KEY);
    return is_marked && !matches_any(name, about) && !(*value == '/' && bg_exists(value));
}

/* The first password in a URL from `text` on. Its size is 0 where there is none. */
static bg_bytes find_password(const char *text)
{
    for (const char *at = text; (at = strstr(at, "://"));) {
        at += strlen("://");
        const char *end = memrchr(at, '@', strcspn(at, "/?# \t\n<>`\"'"));
        const char *colon = end ? memchr(at, ':', (size_t)(end - at)) : NULL;
        bool is_variable =
            colon && colon[1] == '$' && (colon[2] == '{' || isupper((unsigned char)colon[2]));
        if (colon && colon + 1 < end && !is_variable)
            return (bg_bytes){colon + 1, (size_t)(end - colon - 1)};
    }
    return (bg_bytes){0};
}

static bool add_value(const char *value)
{
    if (strlen(value) < SHORTEST)
        return false;
    BG_EACH(const char *, name, known.exempt)
        if (strstr(*name, value))
            return false;
    bg_strings_add_once(known.arena, &known.values, value);
    return true;
}

void bg_secrets_learn(const char *setting)
{
    const char *sign = strchr(setting, '=');
    if (!known.arena || !sign)
        return;
    bg_arena *scratch = bg_arena_child(known.arena);
    const char *value = sign + 1;
    bool holds_one = false;
    if (is_secret(bg_copy_bytes(scratch, setting, (size_t)(sign - setting)), value)) {
        /* Output is quoted by the line, so each line of a key counts by itself. */
        bg_strings lines = bg_split(scratch, value, '\n');
        BG_EACH(const char *, line, lines)
            holds_one |= add_value(bg_trim(bg_copy(scratch, *line)));
    }
    for (bg_bytes found; (found = find_password(value)).size; value = found.data)
        holds_one |= add_value(bg_copy_bytes(scratch, found.data, found.size));
    if (holds_one)
        bg_strings_add_once(known.arena, &known.settings, setting);
    bg_arena_free(scratch);
}

void bg_secrets_begin(bg_arena *arena, char *const *environment)
{
    memset(&known, 0, sizeof known);
    known.arena = arena;
    for (; *environment; environment++)
        bg_secrets_learn(*environment);
}

void bg_secrets_exempt(const char *name)
{
    if (!known.arena || bg_map_get(&known.is_exempt, name, NULL))
        return;
    name = bg_copy(known.arena, name);
    bg_map_put(known.arena, &known.is_exempt, name, 0);
    BG_PUSH(known.arena, &known.exempt, name);
    size_t kept = 0;
    BG_EACH(const char *, value, known.values)
        if (!strstr(name, *value))
            known.values.items[kept++] = *value;
    known.values.count = kept;
}

bg_strings bg_secret_values(void)
{
    return known.values;
}

bg_strings bg_secret_settings(void)
{
    return known.settings;
}

/* How many bytes of the text spell this character, plainly or as a URL does; or 0. */
static size_t spelling(const char *text, char character)
{
    if (*text == character)
        return 1;
    if (*text != '%' || !isxdigit((unsigned char)text[1]) || !isxdigit((unsigned char)text[2]))
        return 0;
    return strtol((char[]){text[1], text[2], 0}, NULL, 16) == (unsigned char)character ? 3 : 0;
}

/* How many bytes at the start of the text spell the value; or 0. */
static size_t match(const char *text, const char *value)
{
    const char *at = text;
    for (; *value; value++) {
        if (strchr(QUOTING, *value))
            continue;
        at += at > text ? strspn(at, QUOTING) : 0;
        size_t size = spelling(at, *value);
        if (!size)
            return 0;
        at += size;
    }
    return (size_t)(at - text);
}

const char *bg_mask(bg_arena *arena, const char *text)
{
    if (!text || !known.arena)
        return text;
    bg_text masked = {.arena = arena};
    bg_bytes password = find_password(text);
    const char *copied = text; /* What lies before this has been copied or masked. */
    for (const char *at = text; *at && (password.size || known.values.count); at++) {
        size_t size = 0;
        if (at == password.data) {
            size = password.size;
            password = find_password(at);
        }
        BG_EACH(const char *, value, known.values) {
            size_t own = match(at, *value);
            size = own > size ? own : size;
        }
        /* Secrets that overlap get one mask. */
        if (size && at >= copied) {
            bg_text_add_bytes(&masked, copied, (size_t)(at - copied));
            bg_text_add(&masked, MASK);
        }
        if (size && at + size > copied)
            copied = at + size;
    }
    if (copied == text)
        return text;
    bg_text_add(&masked, copied);
    return masked.data;
}
