/*
 * The tree is built from libyaml's events rather than by its loader, which has no limits and is
 * quadratic in depth and in anchors.
 */
#include "project/suite/document.h"

#include <string.h>
#include <yaml.h>

#include "core/util/map.h"
#include "core/util/shell.h"

typedef struct {
    bg_arena *arena;
    bg_bytes text;
    yaml_parser_t parser;
    yaml_event_t event; /* the current event */
    bg_map anchor_index;
    BG_LIST(const bg_node *) anchors; /* each anchor's node, or NULL while that is still open */
    size_t weight;
    bg_position *at;
    bg_error *err;
} loader;

#define fail_at(load, position, ...) (*(load)->at = (position), bg_fail((load)->err, __VA_ARGS__))

static bg_position here(const loader *load)
{
    yaml_mark_t mark = load->event.start_mark;
    return (bg_position){(unsigned)mark.line + 1, (unsigned)mark.column + 1};
}

static int advance(loader *load)
{
    yaml_event_delete(&load->event);
    if (yaml_parser_parse(&load->parser, &load->event))
        return 0;
    bg_explain_syntax(load->at, load->err, &load->parser, load->text);
    return -1;
}

static int weigh(loader *load, size_t weight)
{
    load->weight += weight;
    if (load->weight <= BG_WEIGHT_LIMIT)
        return 0;
    return fail_at(load, here(load),
                   "aliases expand this suite past the limit of %d MiB; use fewer, or split it",
                   BG_WEIGHT_LIMIT >> 20);
}

static int check_depth(loader *load, unsigned depth)
{
    if (depth <= BG_DEPTH_LIMIT)
        return 0;
    return fail_at(load, here(load),
                   "this is nested past the limit of %d levels; look for unclosed brackets",
                   BG_DEPTH_LIMIT);
}

static int follow_alias(const bg_node **out, loader *load, unsigned depth)
{
    const char *name = (const char *)load->event.data.alias.anchor;
    size_t index;
    if (!bg_map_get(&load->anchor_index, name, &index))
        return fail_at(load, here(load),
                       "no anchor &%.80s comes before this alias; define it above, or put the "
                       "text in quotes",
                       name);
    *out = load->anchors.items[index];
    if (!*out)
        return fail_at(load, here(load),
                       "the alias *%.80s is inside its own anchor and would expand for ever; "
                       "remove it",
                       name);
    return check_depth(load, depth + (*out)->height) < 0 ? -1 : weigh(load, (*out)->weight);
}

static int read_scalar(bg_node *node, loader *load)
{
    const char *value = (const char *)load->event.data.scalar.value;
    size_t size = load->event.data.scalar.length;
    if (memchr(value, '\0', size))
        return fail_at(load, node->at, "this text holds a NUL character; remove it");

    node->kind = BG_NODE_SCALAR;
    node->text = bg_copy_bytes(load->arena, value, size);
    node->weight += size;
    if (load->event.data.scalar.plain_implicit &&
        (!*value || bg_is_among(value, "~ null Null NULL")))
        node->kind = BG_NODE_NULL;
    return weigh(load, size);
}

static int read_node(const bg_node **out, loader *load, unsigned depth);

static int read_entries(bg_node *node, loader *load, unsigned depth)
{
    if (check_depth(load, depth) < 0)
        return -1;
    node->height = 1;
    while (advance(load) == 0) {
        if (load->event.type == YAML_SEQUENCE_END_EVENT ||
            load->event.type == YAML_MAPPING_END_EVENT)
            return 0;
        bg_field entry = {0};
        if (node->kind == BG_NODE_MAP &&
            (read_node(&entry.key, load, depth) < 0 || advance(load) < 0))
            return -1;
        if (read_node(&entry.value, load, depth) < 0)
            return -1;
        node->weight += entry.value->weight + (entry.key ? entry.key->weight : 0);
        if (entry.value->height >= node->height)
            node->height = entry.value->height + 1;
        BG_PUSH(load->arena, &node->entries, entry);
    }
    return -1;
}

static int index_keys(bg_map *keys, bg_arena *scratch, loader *load, const bg_node *map)
{
    BG_EACH(const bg_field, entry, map->entries) {
        const bg_node *key = entry->key;
        size_t line;
        if (key->kind == BG_NODE_LIST || key->kind == BG_NODE_MAP)
            return fail_at(load, key->at,
                           "a key must be a word, not a list or map; if this is text, put it in "
                           "quotes");
        if (bg_map_get(keys, key->text, &line))
            return fail_at(load, key->at,
                           "the key '%.80s' is repeated (first on line %zu); merge the two",
                           key->text, line);
        bg_map_put(scratch, keys, key->text, key->at.line);
    }
    return 0;
}

/* Adds the entries of `source` whose keys are new. */
static int merge(bg_node *map, bg_map *keys, bg_arena *scratch, loader *load, const bg_node *source)
{
    if (source->kind != BG_NODE_MAP)
        return fail_at(load, source->at,
                       "'<<' takes a map or a list of maps; write `<<: *name` for an anchor &name");
    if (weigh(load, source->weight) < 0) /* Copying is work too. */
        return -1;
    BG_EACH(const bg_field, entry, source->entries) {
        if (bg_map_get(keys, entry->key->text, NULL))
            continue;
        bg_map_put(scratch, keys, entry->key->text, 0);
        BG_PUSH(load->arena, &map->entries, *entry);
    }
    return 0;
}

/* Checks the keys, and replaces `<<` with the entries that it merges in. */
static int finish_map(bg_node *map, bg_arena *scratch, loader *load)
{
    bg_map keys = {0};
    if (index_keys(&keys, scratch, load, map) < 0)
        return -1;
    if (!bg_map_get(&keys, "<<", NULL))
        return 0;

    bg_node written = *map;
    memset(&map->entries, 0, sizeof map->entries);
    BG_EACH(const bg_field, entry, written.entries) {
        if (!bg_equal(entry->key->text, "<<")) {
            BG_PUSH(load->arena, &map->entries, *entry);
        } else if (entry->value->kind == BG_NODE_LIST) {
            BG_EACH(const bg_field, source, entry->value->entries)
                if (merge(map, &keys, scratch, load, source->value) < 0)
                    return -1;
        } else if (merge(map, &keys, scratch, load, entry->value) < 0) {
            return -1;
        }
    }
    return 0;
}

static int read_content(bg_node *node, loader *load, unsigned depth)
{
    if (load->event.type == YAML_SCALAR_EVENT)
        return read_scalar(node, load);
    node->kind = load->event.type == YAML_MAPPING_START_EVENT ? BG_NODE_MAP : BG_NODE_LIST;
    if (read_entries(node, load, depth + 1) < 0)
        return -1;
    if (node->kind == BG_NODE_LIST || !node->entries.count)
        return 0;
    bg_arena *scratch = bg_arena_child(load->arena);
    int rc = finish_map(node, scratch, load);
    bg_arena_free(scratch);
    return rc;
}

/* Reads from the current event to the node's last. `depth` counts the lists and maps around it. */
static int read_node(const bg_node **out, loader *load, unsigned depth)
{
    const yaml_event_t *event = &load->event;
    if (event->type == YAML_ALIAS_EVENT)
        return follow_alias(out, load, depth);

    /* Scalars, lists and maps all start with these two members. */
    const char *anchor = (const char *)event->data.scalar.anchor;
    const char *tag = (const char *)event->data.scalar.tag;
    if (tag && !bg_after(tag, "tag:yaml.org,2002:"))
        return fail_at(load, here(load),
                       "YAML reads '%.80s' as a tag, and suites have none; put the text in quotes",
                       tag);
    size_t slot = load->anchors.count;
    if (anchor) {
        BG_PUSH(load->arena, &load->anchors, NULL);
        bg_map_put(load->arena, &load->anchor_index, bg_copy(load->arena, anchor), slot);
    }

    bg_node *node = BG_NEW(load->arena, bg_node, 1);
    *node = (bg_node){
        .anchored = anchor != NULL, .at = here(load), .weight = BG_NODE_WEIGHT, .text = ""};
    if (weigh(load, BG_NODE_WEIGHT) < 0 || read_content(node, load, depth) < 0)
        return -1;
    if (node->anchored)
        load->anchors.items[slot] = node;
    *out = node;
    return 0;
}

static int read_stream(const bg_node **out, loader *load)
{
    static const bg_node nothing = {.at = {1, 1}, .text = ""};
    *out = &nothing;
    while (advance(load) == 0) {
        if (load->event.type == YAML_STREAM_END_EVENT)
            return 0;
        if (load->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        bg_position start = here(load);
        const bg_node *root;
        if (advance(load) < 0 || read_node(&root, load, 0) < 0)
            return -1;
        if (root->kind == BG_NODE_NULL)
            continue;
        if (*out != &nothing)
            return fail_at(load, start,
                           "a second YAML document starts here; give each suite its own file");
        *out = root;
    }
    return -1;
}

/* libyaml takes quadratic time over %TAG directives, so too many are refused beforehand. */
static bool has_many_directives(bg_bytes text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += text.data[i] == '%' && bg_after(text.data + i, "%TAG");
    return count > 1000;
}

int bg_document_parse(const bg_node **out, bg_position *at, bg_arena *arena, bg_bytes text,
                      bg_error *err)
{
    *at = (bg_position){1, 1};
    if (has_many_directives(text))
        return bg_fail(err, "suites have no use for %%TAG directives; remove them");

    loader load = {.arena = arena, .text = text, .at = at, .err = err};
    if (!yaml_parser_initialize(&load.parser))
        return bg_fail(err, "out of memory");
    yaml_parser_set_encoding(&load.parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&load.parser, (const unsigned char *)text.data, text.size);
    int rc = read_stream(out, &load);
    yaml_event_delete(&load.event);
    yaml_parser_delete(&load.parser);
    return rc;
}

const bg_field *bg_node_find(const bg_node *map, const char *key)
{
    if (map->kind == BG_NODE_MAP)
        BG_EACH(const bg_field, entry, map->entries)
            if (bg_equal(entry->key->text, key))
                return entry;
    return NULL;
}
