/* This folder is llama.cpp's llama-bench. */
#include "harness/llama/llama.h"

extern const struct bg_result_reader bg_llama_reader;
extern const struct bg_result_rules bg_llama_rules;

const bg_harness bg_llama_harness = {
    .name = BG_LLAMA_NAME,
    .row_end = "avg_ts|^\\|.* (pp|tg)[0-9]",
    .samples_operations = true,
    .reader = &bg_llama_reader,
    .rules = &bg_llama_rules,
};
