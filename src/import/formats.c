#include "import/formats.h"

#include "import/import.h"

/* Detection takes the first that fits, so those that fit the most come last. */
const bg_input_format *const bg_formats[] = {
    &bg_benchgate_format,     &bg_nanobench_format, &bg_llama_format,
    &bg_catch2_format,        &bg_gbench_format,    &bg_criterion_format,
    &bg_libtest_format,       &bg_divan_format,     &bg_iai_format,
    &bg_gungraun_format,      &bg_go_format,        &bg_hyperfine_format,
    &bg_pytest_format,        &bg_asv_format,       &bg_pyperf_format,
    &bg_vitest_format,        &bg_tinybench_format, &bg_mitata_format,
    &bg_benchmarkjs_format,   &bg_jmh_format,       &bg_dotnet_format,
    &bg_julia_format,         &bg_ips_format,       &bg_k6_format,
    &bg_oha_format,           &bg_bencher_format,   &bg_custom_smaller_format,
    &bg_custom_bigger_format, &bg_text_format,
};
const size_t bg_format_count = BG_COUNT(bg_formats);

bg_strings bg_format_names(bg_arena *arena)
{
    bg_strings names = {0};
    for (size_t i = 0; i < bg_format_count; i++)
        BG_PUSH(arena, &names, bg_formats[i]->name);
    return names;
}

static const bg_input_format *format_named(const char *name)
{
    for (size_t i = 0; i < bg_format_count; i++)
        if (bg_equal(bg_formats[i]->name, name))
            return bg_formats[i];
    return NULL;
}

const char *bg_row_end(bg_arena *arena, const char *format, bg_figures figures)
{
    const bg_input_format *found = format_named(format);
    bg_strings patterns = {0};
    BG_EACH(const bg_figure, figure, figures)
        if (!figure->name)
            BG_PUSH(arena, &patterns, figure->match);
    return patterns.count ? bg_join(arena, patterns, "|") : found ? found->row_end : NULL;
}

bool bg_reports_cpu_time(const char *format)
{
    const bg_input_format *found = format_named(format);
    return found && found->has_cpu_time;
}

int bg_find_format(const bg_input_format **out, bg_arena *arena, const char *name, bg_error *err)
{
    *out = format_named(name);
    if (*out || !name)
        return 0;
    bg_strings names = bg_format_names(arena);
    const char *nearest = bg_nearest(name, names.items, names.count);
    if (nearest)
        return bg_fail(err, "there is no format '%.80s'; did you mean '%s'?", name, nearest);
    return bg_fail(err, "there is no format '%.80s'; use one of %s", name,
                   bg_join(arena, names, ", "));
}
