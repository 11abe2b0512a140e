/* Describes the fields that llama-bench writes, in old and new versions, and looks them up. */
#include <string.h>

#include "harness/llama/llama.h"

static const bg_llama_field fields[] = {
    {"harness", BG_LLAMA_TEXT, .is_detail = true},
    {"build_commit", BG_LLAMA_TEXT, .is_detail = true},
    {"build_number", BG_LLAMA_COUNT, .is_detail = true},
    {"n_prompt", BG_LLAMA_COUNT, .is_detail = true, .default_value = "512"},
    {"n_gen", BG_LLAMA_COUNT, .is_detail = true, .default_value = "128"},
    {"n_depth", BG_LLAMA_COUNT, .is_detail = true, .default_value = "0"},
    {"test", BG_LLAMA_TEXT, .is_detail = true},
    {"test_time", BG_LLAMA_TEXT, .is_detail = true},
    {"avg_ns", BG_LLAMA_COUNT, .is_detail = true},
    {"stddev_ns", BG_LLAMA_COUNT, .is_detail = true},
    {"avg_ts", BG_LLAMA_RATE, .is_detail = true},
    {"stddev_ts", BG_LLAMA_RATE, .is_detail = true},

    {"cpu_info", .type = BG_LLAMA_TEXT},
    {"gpu_info", .type = BG_LLAMA_TEXT},
    {"backends", BG_LLAMA_TEXT, .heading = "backend"},
    {"cuda", .type = BG_LLAMA_FLAG},
    {"opencl", .type = BG_LLAMA_FLAG},
    {"vulkan", .type = BG_LLAMA_FLAG},
    {"kompute", .type = BG_LLAMA_FLAG},
    {"metal", .type = BG_LLAMA_FLAG},
    {"sycl", .type = BG_LLAMA_FLAG},
    {"gpu_blas", .type = BG_LLAMA_FLAG},
    {"blas", .type = BG_LLAMA_FLAG},

    {"model_filename", .type = BG_LLAMA_TEXT},
    {"model_type", BG_LLAMA_TEXT, .heading = "model"},
    {"model_size", .type = BG_LLAMA_COUNT},
    {"model_n_params", .type = BG_LLAMA_COUNT},

    {"n_threads", BG_LLAMA_COUNT, .heading = "threads"},
    {"n_gpu_layers", BG_LLAMA_COUNT, .heading = "ngl"},
    {"n_batch", BG_LLAMA_COUNT, .default_value = "2048"},
    {"n_ubatch", BG_LLAMA_COUNT, .default_value = "512"},
    {"n_cpu_moe", BG_LLAMA_COUNT, .default_value = "0"},
    {"cpu_mask", BG_LLAMA_TEXT, .default_value = "0x0"},
    {"cpu_strict", BG_LLAMA_FLAG, .default_value = "false"},
    {"poll", BG_LLAMA_COUNT, .default_value = "50"},
    {"f16_kv", BG_LLAMA_FLAG, .default_value = "true"},
    {"type_k", BG_LLAMA_TEXT, .default_value = "f16"},
    {"type_v", BG_LLAMA_TEXT, .default_value = "f16"},
    {"main_gpu", BG_LLAMA_COUNT, .default_value = "0"},
    {"split_mode", BG_LLAMA_TEXT, .heading = "sm", .default_value = "layer"},
    {"mul_mat_q", BG_LLAMA_FLAG, .heading = "mmq", .default_value = "true"},
    {"no_kv_offload", BG_LLAMA_FLAG, .heading = "nkvo", .default_value = "false"},
    {"flash_attn", BG_LLAMA_FLAG, .heading = "fa", .default_value = "false"},
    {"devices", BG_LLAMA_TEXT, .heading = "dev", .default_value = "auto"},
    {"tensor_split", BG_LLAMA_TEXT, .heading = "ts", .default_value = "0.00"},
    {"tensor_buft_overrides", BG_LLAMA_TEXT, .heading = "ot", .default_value = "none"},
    {"use_mmap", BG_LLAMA_FLAG, .heading = "mmap", .default_value = "true"},
    {"use_direct_io", BG_LLAMA_FLAG, .heading = "dio", .default_value = "false"},
    {"load_mode", BG_LLAMA_TEXT, .heading = "lm"},
    {"lazy_mode", BG_LLAMA_TEXT, .heading = "lzm", .default_value = "auto"},
    {"embeddings", BG_LLAMA_FLAG, .heading = "embd", .default_value = "false"},
    {"no_op_offload", BG_LLAMA_COUNT, .heading = "nopo", .default_value = "0"},
    {"no_host", BG_LLAMA_FLAG, .heading = "noh", .default_value = "false"},
    {"repack", BG_LLAMA_FLAG, .default_value = "true"},
    {"fit_target", BG_LLAMA_COUNT, .heading = "fitt", .default_value = "0"},
    {"fit_min_ctx", BG_LLAMA_COUNT, .heading = "fitc", .default_value = "0"},

    {"", .type = BG_LLAMA_UNKNOWN},
};

const bg_llama_field *bg_llama_field_for(const char *key)
{
    const bg_llama_field *field = fields;
    while (*field->key && !bg_equal(field->key, key))
        field++;
    return field;
}

const char *bg_llama_key_for(const char *heading)
{
    for (size_t i = 0; i < BG_COUNT(fields); i++)
        if (bg_equal(fields[i].heading, heading))
            return fields[i].key;
    return heading;
}

bool bg_is_llama(const bg_measurement *measurement)
{
    const bg_property *harness = bg_property_find(measurement->details, "harness");
    return harness && bg_equal(harness->value, BG_LLAMA_NAME) &&
           bg_property_find(measurement->details, "test");
}

const bg_property *bg_llama_find(const bg_measurement *measurement, const char *key)
{
    const bg_property *detail = bg_property_find(measurement->details, key);
    return detail ? detail : bg_property_find(measurement->context, key);
}

const char *bg_llama_value(const bg_measurement *measurement, const char *key)
{
    const bg_property *property = bg_llama_find(measurement, key);
    return property ? property->value : bg_llama_field_for(key)->default_value;
}

const char *bg_llama_kind(const bg_measurement *measurement)
{
    const char *test = bg_llama_value(measurement, "test");
    return !bg_after(test, "pp") ? "tg" : strstr(test, "+tg") ? "pp+tg" : "pp";
}

static void add_differing(bg_strings *keys, bg_arena *arena, const bg_measurement *test,
                          const bg_measurement *other)
{
    for (size_t i = 0; i < test->context.count && keys->count < BG_MOST_FIELDS; i++) {
        const bg_property *setting = &test->context.items[i];
        bool aligned =
            i < other->context.count && bg_equal(other->context.items[i].key, setting->key);
        const char *value =
            aligned ? other->context.items[i].value : bg_llama_value(other, setting->key);
        if (!bg_equal(setting->value, value) && !bg_equal(setting->key, BG_LLAMA_OPTIONS))
            bg_strings_add_once(arena, keys, setting->key);
    }
}

void bg_llama_add_varying_keys(bg_strings *keys, bg_arena *arena, bg_llama_tests tests)
{
    for (size_t i = 1; i < tests.count; i++) {
        add_differing(keys, arena, tests.items[0], tests.items[i]);
        add_differing(keys, arena, tests.items[i], tests.items[0]);
    }
}

const char *bg_llama_signature(bg_arena *arena, const bg_measurement *test, bg_strings keys)
{
    bg_text signature = {.arena = arena};
    BG_EACH(const char *, key, keys) {
        const char *value = bg_llama_value(test, *key);
        bg_text_add(&signature, value ? value : "");
        bg_text_add(&signature, "\n");
    }
    return bg_text_string(&signature);
}
