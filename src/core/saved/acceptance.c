/* Reads an acceptance: the regressions that someone has allowed, and why. */
#include "core/saved/fields.h"
#include "core/saved/saved.h"
#include "core/util/secrets.h"

static bg_allowance read_allowance(bg_parser *parser, const cJSON *object)
{
    return (bg_allowance){
        .benchmark = bg_mask(parser->arena, bg_need_string(parser, object, "benchmark")),
        .metric = bg_need_string(parser, object, "metric"),
        .ratio = bg_get_number(parser, object, "ratio"),
        .drift = bg_get_number(parser, object, "drift"),
        .value = bg_get_number(parser, object, "value"),
    };
}

int bg_read_acceptance(bg_acceptance *out, bg_arena *arena, bg_bytes text, const char *origin,
                       bg_error *err)
{
    bg_parser parser = {.arena = arena, .origin = origin, .err = err};
    cJSON *root = bg_parse_saved(&parser, text, BG_ACCEPTANCE_FORMAT, BG_ACCEPTANCE_VERSION);
    *out = (bg_acceptance){
        .reason = bg_need_string(&parser, root, "reason"),
        .base = bg_get_string(&parser, root, "base"),
    };
    const cJSON *item, *accepted = bg_need_array(&parser, root, "accepted");
    cJSON_ArrayForEach(item, accepted)
        BG_PUSH(arena, &out->allowances, read_allowance(&parser, item));
    cJSON_Delete(root);
    return parser.failed ? -1 : 0;
}
