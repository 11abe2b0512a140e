#include "core/saved/fields.h"

#include <math.h>

#include "core/util/unicode.h"
#include "core/util/version.h"

void bg_check_saved(bg_parser *parser, const cJSON *root, const char *format, int version)
{
    const char *found = bg_peek_string(root, "format");
    if (!found)
        bg_reject(parser, "this is not a %s file: it lacks \"format\": \"%s\"", format, format);
    else if (!bg_equal(found, format))
        bg_reject(parser, "this is a %.80s file, where a %s file is needed; check the path",
                  bg_printable(parser->arena, found), format);

    double number = bg_need_number(parser, root, "version");
    if (number < 1 || number != floor(number))
        bg_reject(parser, "\"version\" must be a whole number; write \"version\": %d", version);
    else if (number > version)
        bg_reject(parser,
                  "the file is of version %.0f, newer than the %d that benchgate " BG_VERSION
                  " reads; upgrade benchgate",
                  number, version);
}

cJSON *bg_parse_saved(bg_parser *parser, bg_bytes text, const char *format, int version)
{
    cJSON *root = bg_parse_json(parser, text);
    if (root)
        bg_check_saved(parser, root, format, version);
    if (!parser->failed)
        return root;
    cJSON_Delete(root);
    return NULL;
}

bg_properties bg_get_properties(bg_parser *parser, const cJSON *object, const char *key)
{
    bg_properties properties = {0};
    const cJSON *member, *members = bg_get_object(parser, object, key);
    cJSON_ArrayForEach(member, members)
        BG_PUSH(parser->arena, &properties, bg_property_of(parser->arena, member));
    return properties;
}

bg_machine bg_get_machine(bg_parser *parser, const cJSON *object)
{
    const cJSON *machine = bg_get_object(parser, object, "machine");
    return (bg_machine){
        .name = bg_get_string(parser, machine, "name"),
        .os = bg_get_string(parser, machine, "os"),
        .architecture = bg_get_string(parser, machine, "architecture"),
        .cpu = bg_get_string(parser, machine, "cpu"),
        .fingerprint = bg_get_string(parser, machine, "fingerprint"),
        .cores = bg_get_count(parser, machine, "cores"),
        .cpu_limit = fmax(0, bg_get_number(parser, machine, "cpu_limit")),
    };
}

bg_percentiles bg_get_percentiles(bg_parser *parser, const cJSON *object)
{
    return (bg_percentiles){
        bg_get_number(parser, object, "p50"),
        bg_get_number(parser, object, "p90"),
        bg_get_number(parser, object, "p99"),
    };
}

bool bg_get_higher_is_better(bg_parser *parser, const cJSON *object, bool usual)
{
    const cJSON *member = bg_member(object, "better");
    const char *better = cJSON_GetStringValue(member);
    if (member && !bg_equal(better, "higher") && !bg_equal(better, "lower"))
        bg_reject(parser, "\"better\" must be \"lower\" or \"higher\"");
    return member ? bg_equal(better, "higher") : usual;
}
