#include "core/parse/xml.h"

#include <expat.h>

/* Readers walk the tree by recursion, so this limit protects the stack. */
enum { MAX_DEPTH = 200 };

typedef struct {
    XML_Parser expat;
    bg_arena *arena;
    bg_element *root, *open;
    size_t depth, first_line;
} builder;

static size_t current_line(const builder *tree)
{
    return tree->first_line + XML_GetCurrentLineNumber(tree->expat) - 1;
}

static void start_element(void *context, const char *name, const char **attributes)
{
    builder *tree = context;
    bg_arena *arena = tree->arena;
    bg_element *element = BG_NEW(arena, bg_element, 1);
    *element = (bg_element){bg_copy(arena, name), .parent = tree->open, .line = current_line(tree)};
    for (; *attributes; attributes += 2)
        BG_PUSH(arena, &element->attributes,
                (bg_property){bg_copy(arena, attributes[0]), bg_copy(arena, attributes[1]), false});
    if (tree->open)
        BG_PUSH(arena, &tree->open->children, element);
    else
        tree->root = element;
    tree->open = element;
    if (++tree->depth > MAX_DEPTH)
        XML_StopParser(tree->expat, XML_FALSE);
}

static void end_element(void *context, const char *name)
{
    (void)name;
    builder *tree = context;
    tree->open->is_closed = true;
    tree->open = tree->open->parent;
    tree->depth--;
    if (!tree->open)
        XML_StopParser(tree->expat, XML_FALSE);
}

static bool ends_early(enum XML_Error error)
{
    return error == XML_ERROR_NO_ELEMENTS || error == XML_ERROR_UNCLOSED_TOKEN ||
           error == XML_ERROR_PARTIAL_CHAR || error == XML_ERROR_UNCLOSED_CDATA_SECTION;
}

const bg_element *bg_parse_xml(bg_parser *parser, bg_arena *arena, bg_bytes text, size_t line)
{
    builder tree = {XML_ParserCreate("UTF-8"), arena, .first_line = line};
    if (!tree.expat) {
        bg_reject(parser, "there is too little memory to read its XML; free some");
        return NULL;
    }
    XML_SetUserData(tree.expat, &tree);
    XML_SetElementHandler(tree.expat, start_element, end_element);
    XML_Parse(tree.expat, text.data, (int)text.size, XML_TRUE);
    enum XML_Error error = XML_GetErrorCode(tree.expat);
    if (!(tree.root && tree.root->is_closed) && !ends_early(error)) {
        parser->line = current_line(&tree);
        bg_reject(parser,
                  "this is not valid XML (%s); if the program prints too, have the harness write "
                  "to a file",
                  error == XML_ERROR_ABORTED ? "nested too deeply" : XML_ErrorString(error));
    }
    XML_ParserFree(tree.expat);
    return parser->failed ? NULL : tree.root;
}

const char *bg_attribute(const bg_element *element, const char *name)
{
    const bg_property *found = element ? bg_property_find(element->attributes, name) : NULL;
    return found ? found->value : NULL;
}

const bg_element *bg_child(const bg_element *element, const char *name)
{
    for (size_t i = 0; element && i < element->children.count; i++)
        if (bg_equal(element->children.items[i]->name, name))
            return element->children.items[i];
    return NULL;
}
