/* Reads single values: text, numbers, flags and commands. */
#include <limits.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "core/util/file.h"
#include "project/suite/reader.h"

int bg_reader_weigh(bg_reader *reader, const bg_node *node, size_t weight)
{
    if (weight > BG_WEIGHT_LIMIT - reader->weight)
        return bg_reject(reader, node,
                         "parameters and defaults expand this suite past the limit of %d MiB; use "
                         "fewer or shorter ones, or split it",
                         BG_WEIGHT_LIMIT >> 20);
    reader->weight += weight;
    return 0;
}

/* Text that will be split counts against the size limit as a list of its pieces would. */
static int weigh_pieces(bg_reader *reader, const bg_field *entry, const char *text, char separator)
{
    size_t cuts = 0;
    for (; *text; text++)
        cuts += *text == separator || *text == '\t';
    return bg_reader_weigh(reader, entry->value, cuts * BG_NODE_WEIGHT);
}

const char *bg_reader_advise(bg_reader *reader, const char *word, bg_strings choices)
{
    const char *nearest = bg_nearest(word, choices.items, choices.count);
    if (nearest)
        return bg_format(reader->scratch, "did you mean '%s'?", nearest);
    return bg_format(reader->scratch, "use one of: %s", bg_join(reader->scratch, choices, ", "));
}

size_t bg_item_count(const bg_field *entry)
{
    return entry->value->kind == BG_NODE_SCALAR ? 1 : entry->value->entries.count;
}

bg_field bg_item(const bg_field *entry, size_t index)
{
    bg_field item = *entry;
    if (entry->value->kind == BG_NODE_LIST)
        item.value = entry->value->entries.items[index].value;
    return item;
}

int bg_expect_map(bg_reader *reader, const bg_field *entry, const char *example)
{
    if (entry->value->kind == BG_NODE_MAP || entry->value->kind == BG_NODE_NULL)
        return 0;
    return bg_reject(reader, entry->value, "'%.80s' takes a map; write it like %s",
                     entry->key->text, example);
}

int bg_expect_list(bg_reader *reader, const bg_field *entry, const char *example)
{
    if (entry->value->kind != BG_NODE_MAP)
        return 0;
    return bg_reject(reader, entry->value, "'%.80s' takes a list; write it like %s",
                     entry->key->text, example);
}

int bg_expect_text(bg_reader *reader, const bg_field *entry)
{
    const char *key = entry->key->text;
    if (entry->value->kind == BG_NODE_SCALAR)
        return 0;
    if (entry->value->kind == BG_NODE_NULL)
        return bg_reject(reader, entry->key,
                         "'%.80s' lacks a value; give it one, in quotes if it is empty, null or "
                         "starts with #",
                         key);
    return bg_reject(reader, entry->value,
                     "'%.80s' has a %s where one value belongs; if this is text, put it in quotes",
                     key, entry->value->kind == BG_NODE_MAP ? "map" : "list");
}

/* `at` points to "${". Returns the value of the parameter that it names, or NULL. */
static const char *parameter_at(const char **end, const bg_reader *reader, const char *at)
{
    char name[BG_PARAMETER_NAME_LIMIT + 1];
    size_t size = strcspn(at + 2, "${}"), index;
    if (at[2 + size] != '}' || size >= sizeof name)
        return NULL;
    memcpy(name, at + 2, size);
    name[size] = '\0';
    *end = at + size + 3;
    return bg_map_get(&reader->params, name, &index) ? reader->values.items[index] : NULL;
}

int bg_take_text(const char **out, bg_reader *reader, const bg_field *entry)
{
    if (bg_expect_text(reader, entry) < 0)
        return -1;
    bg_text text = {.arena = reader->arena};
    const char *copied = entry->value->text, *end;
    for (const char *at = copied; *at; at++) {
        const char *value = at[0] == '$' && at[1] == '{' ? parameter_at(&end, reader, at) : NULL;
        if (!value)
            continue;
        if (bg_reader_weigh(reader, entry->value, strlen(value)) < 0)
            return -1;
        bg_text_add_bytes(&text, copied, (size_t)(at - copied));
        bg_text_add(&text, value);
        copied = end;
    }
    bg_text_add(&text, copied);
    *out = bg_text_string(&text);
    return 0;
}

int bg_take_path(const char **out, bg_reader *reader, const bg_field *entry)
{
    if (bg_take_text(out, reader, entry) < 0 || weigh_pieces(reader, entry, *out, '/') < 0)
        return -1;
    if (!**out || strlen(*out) >= PATH_MAX)
        return bg_reject(reader, entry->value, "'%s' is %s; give a path from the project root",
                         entry->key->text, **out ? "too long" : "empty");
    bg_arena *scratch = bg_arena_child(reader->scratch);
    *out = bg_copy(reader->arena, bg_path_tidy(scratch, *out));
    bg_arena_free(scratch);
    return 0;
}

int bg_take_choice(size_t *out, bg_reader *reader, const bg_field *entry, bg_strings choices)
{
    if (bg_expect_text(reader, entry) < 0)
        return -1;
    const char *word = entry->value->text;
    for (*out = 0; *out < choices.count; ++*out)
        if (bg_equal(word, choices.items[*out]))
            return 0;
    return bg_reject(reader, entry->value, "unknown %s '%.80s'; %s", entry->key->text, word,
                     bg_reader_advise(reader, word, choices));
}

bool bg_spells_flag(bool *out, const char *text)
{
    static const char *const spellings[] = {"false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; i < BG_COUNT(spellings); i++) {
        if (strcasecmp(text, spellings[i]) == 0) {
            *out = i % 2;
            return true;
        }
    }
    return false;
}

int bg_take_flag(bool *out, bg_reader *reader, const bg_field *entry)
{
    if (bg_spells_flag(out, entry->value->text))
        return 0;
    return bg_reject(reader, entry->value, "'%s' is a switch; write true or false",
                     entry->key->text);
}

int bg_take_quantity(double *out, bg_reader *reader, const bg_field *entry, bg_dimension dimension)
{
    const char *text;
    if (bg_take_text(&text, reader, entry) < 0)
        return -1;
    if (bg_parse_quantity(out, text, dimension, reader->err) == 0)
        return 0;
    reader->at = entry->value->at;
    return bg_fail_within(reader->err, "%.80s", entry->key->text);
}

int bg_take_count(size_t *out, bg_reader *reader, const bg_field *entry, size_t least)
{
    const double most = 1e9;
    double number;
    if (bg_take_quantity(&number, reader, entry, BG_PLAIN_NUMBER) < 0 || number != floor(number) ||
        number < (double)least || number > most)
        return bg_reject(reader, entry->value,
                         "'%s' counts runs; write a whole number from %zu to %.0f",
                         entry->key->text, least, most);
    *out = (size_t)number;
    return 0;
}

static int read_argv(bg_command *out, bg_reader *reader, const bg_field *entry)
{
    bg_text text = {.arena = reader->arena};
    for (size_t i = 0; i < bg_item_count(entry); i++) {
        bg_field item = bg_item(entry, i);
        const char *word;
        if (bg_take_text(&word, reader, &item) < 0 || weigh_pieces(reader, &item, word, '\'') < 0)
            return -1;
        if (i == 0 && (!*word || (strchr(word, ' ') && !strchr(word, '/'))))
            return bg_reject(reader, item.value,
                             "'%.80s' is not a program's name; a list is one command, a word to "
                             "an item. Join several commands with && in one string",
                             word);
        BG_PUSH(reader->arena, &out->argv, word);
        bg_text_add(&text, i ? " " : "");
        bg_text_add(&text, bg_shell_word(reader->arena, word));
    }
    out->text = bg_text_string(&text);
    return 0;
}

int bg_take_command(bg_command *out, bg_reader *reader, const bg_field *entry)
{
    const char *text;
    *out = (bg_command){0};
    if (entry->value->kind == BG_NODE_NULL)
        return 0;
    if (entry->value->kind == BG_NODE_LIST) {
        if (read_argv(out, reader, entry) < 0)
            return -1;
    } else {
        if (bg_take_text(&text, reader, entry) < 0 || weigh_pieces(reader, entry, text, ' ') < 0)
            return -1;
        *out = bg_command_from_string(reader->arena, text);
    }
    if (!*out->text)
        return bg_reject(reader, entry->value, "'%s' is empty; write a command", entry->key->text);
    return 0;
}
