/* The table of formats. */
#ifndef BG_IMPORT_FORMATS_H
#define BG_IMPORT_FORMATS_H

#include "parse/format.h"

/* Each is defined by its reader, in one of the folders below this one. */
extern const bg_input_format bg_asv_format, bg_bencher_format, bg_benchgate_format,
    bg_benchmarkjs_format, bg_catch2_format, bg_criterion_format, bg_custom_bigger_format,
    bg_custom_smaller_format, bg_divan_format, bg_dotnet_format, bg_gbench_format, bg_go_format,
    bg_gungraun_format, bg_hyperfine_format, bg_iai_format, bg_ips_format, bg_jmh_format,
    bg_julia_format, bg_k6_format, bg_libtest_format, bg_llama_format, bg_mitata_format,
    bg_nanobench_format, bg_oha_format, bg_pyperf_format, bg_pytest_format, bg_text_format,
    bg_tinybench_format, bg_vitest_format;

extern const bg_input_format *const bg_formats[];
extern const size_t bg_format_count;

/* A `name` of NULL finds NULL, and is no error. */
int bg_find_format(const bg_input_format **out, bg_arena *arena, const char *name, bg_error *err);

#endif
