#include "core/util/secrets.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/file.h"
#include "core/util/map.h"

#define MASK "***"
#define DIGITS "0123456789"
#define URL_ENDS " \t\n<>`\"'"
/* Shells and JSON add these characters around and inside a value, so matching ignores them. */
#define QUOTING "\\\"'"

/* A shorter value is a switch such as `true`, and masking it would garble other words. */
enum { MIN_LENGTH = 6 };
/* Settings such as TOKEN_STORE=memory are seldom this long, or this long with a digit in them. */
enum { LONG = 16, LONG_WITH_DIGIT = 8 };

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

static bool looks_generated(const char *value)
{
    size_t size = strlen(value);
    return size >= LONG ||
           (size >= LONG_WITH_DIGIT && strpbrk(value, DIGITS) && strspn(value, DIGITS) < size);
}

/* A value that is the path of an existing file only says where a secret is kept. */
static bool is_secret(const char *name, const char *value)
{
    static const char *const marks[] = {
        "*TOKEN", "*SECRET",  "*PASSWORD", "*PASSWD",     "*PASSPHRASE", "*_PASS", "SSHPASS",
        "*_PWD",  "*API_KEY", "*APIKEY",   "*ACCESS_KEY", "*SECRET_KEY", NULL};
    static const char *const hints[] = {"*TOKEN[_0-9]*",
                                        "*SECRET*",
                                        "*PASSW*",
                                        "*PASSPHRASE*",
                                        "*CREDENTIAL*",
                                        "*KEY",
                                        "*_KEY_*",
                                        "*_PAT",
                                        "*_AUTH",
                                        "*AUTHORIZATION*",
                                        NULL};
    return (matches_any(name, marks) || (matches_any(name, hints) && looks_generated(value))) &&
           !(*value == '/' && bg_exists(value));
}

/* Reports whether the text is a variable that the shell has yet to expand. */
static bool is_variable(const char *text, size_t size)
{
    return bg_after(text, "${") ||
           (*text == '$' && 1 + strspn(text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGITS) == size);
}

/* Finds the password after a URL's slashes. People leave #, ? and / unescaped in passwords. */
static bg_bytes password_in(const char *rest)
{
    const char *colon = rest + strcspn(rest, ":/?#[" URL_ENDS), *start = colon + 1;
    if (*colon != ':' || strchr("/?#\\", start[strspn(start, DIGITS)]))
        return (bg_bytes){0}; /* It has no user, and the colon is that of a port or a drive. */
    const char *first = memchr(start, '@', strcspn(start, URL_ENDS));
    const char *end = first ? memrchr(first, '@', strcspn(first, "/?#" URL_ENDS)) : start;
    size_t size = (size_t)(end - start);
    return (bg_bytes){start, is_variable(start, size) ? 0 : size};
}

/* Finds the first password of any URL in `text`. Its size is 0 if there is none. */
static bg_bytes find_password(const char *text)
{
    bg_bytes found = {0};
    for (const char *at = text; !found.size && (at = strchr(at, ':')); at++) {
        const char *plain = bg_after(at, "://"), *rest = plain ? plain : bg_after(at, ":\\/\\/");
        if (rest)
            found = password_in(rest);
    }
    return found;
}

static bool add_value(const char *value)
{
    if (strlen(value) < MIN_LENGTH)
        return false;
    if (bg_strings_have(known.values, value))
        return true;
    BG_EACH(const char *, name, known.exempt)
        if (strstr(*name, value))
            return false;
    BG_PUSH(known.arena, &known.values, bg_copy(known.arena, value));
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

/* Returns how many bytes of the text spell the character, plainly or as a URL does, or else 0. */
static size_t match_character(const char *text, char character)
{
    if (*text == character || (*text == '+' && character == ' '))
        return 1;
    if (*text != '%' || !isxdigit((unsigned char)text[1]) || !isxdigit((unsigned char)text[2]))
        return 0;
    return strtol((char[]){text[1], text[2], 0}, NULL, 16) == (unsigned char)character ? 3 : 0;
}

/* Returns how many bytes at the start of the text spell the value, or else 0. */
static size_t match(const char *text, const char *value)
{
    const char *at = text;
    for (; *value; value++) {
        if (strchr(QUOTING, *value))
            continue;
        at += at > text ? strspn(at, QUOTING) : 0;
        size_t size = match_character(at, *value);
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
