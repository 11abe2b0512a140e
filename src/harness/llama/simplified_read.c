/* Reads a simplified record: one configuration's prompt test and generation test in one object. */
#include "harness/llama/llama.h"

static void copy_member(cJSON *record, const char *key, const cJSON *member)
{
    cJSON *copy = bg_member(record, key) ? NULL : cJSON_Duplicate(member, true);
    if (!cJSON_AddItemToObject(record, key, copy))
        cJSON_Delete(copy);
}

static void add_test(bg_import *import, const cJSON *simplified, const char *key, const char *test)
{
    const cJSON *member, *results = bg_get_object(import->parser, simplified, key);
    if (cJSON_GetArraySize(simplified) + cJSON_GetArraySize(results) > BG_MOST_FIELDS)
        bg_reject(import->parser, "a record has over %d fields; check the file", BG_MOST_FIELDS);
    if (!results || import->parser->failed)
        return;

    cJSON *record = cJSON_CreateObject();
    cJSON_AddStringToObject(record, "test", test);
    const cJSON *model = bg_member(simplified, "model");
    copy_member(record, "model_filename", model ? model : bg_member(simplified, "model_name"));
    cJSON_ArrayForEach(member, results)
        copy_member(record, member->string, member);
    cJSON_ArrayForEach(member, simplified)
        if (!cJSON_IsObject(member) && !bg_is_among(member->string, "model model_name"))
            copy_member(record, member->string, member);
    bg_need_number(import->parser, results, "avg_ts");

    /* A prompt test is repeated in the record of each generation test, but counts only once. */
    bg_llama_state *state = import->state;
    char *printed = cJSON_PrintUnformatted(record);
    if (printed && !bg_map_get(&state->seen_tests, printed, NULL)) {
        bg_map_put(import->scratch, &state->seen_tests, bg_copy(import->scratch, printed), 0);
        bg_llama_add_record(import, record);
    }
    cJSON_free(printed);
    cJSON_Delete(record);
}

void bg_llama_add_simplified(bg_import *import, const cJSON *simplified)
{
    add_test(import, simplified, "prompt_run", "pp");
    add_test(import, simplified, "gen_run", "tg");
}
