/* vitest, through a plugin that Node loads into its workers. Only code can size its benchmarks. */
#include "driver/plugin.h"
#include "os/embed.h"
#include "util/file.h"

BG_EMBED(vitest_plugin, "src/driver/benchgate_vitest.mjs")

static const bg_plugin plugin = {
    .harness = "vitest",
    .not_loaded = "vitest did not load benchgate's plugin; use vitest 1.6 and Node 18.18 or later, "
                  "and let NODE_OPTIONS reach it",
    .length = 4 * BG_SLICE_LENGTH,
};

static int list(bg_listing *out, const bg_list_request *request, bg_error *err)
{
    bg_arena *arena = request->arena;
    const char *path = bg_path(arena, request->folder, "benchgate_vitest.mjs");
    bg_call call;
    if (bg_plain_call(&call, out, request, err) < 0 ||
        bg_file_replace(arena, path, vitest_plugin(), err) < 0)
        return -1;
    bg_extend_variable(&call, request, "NODE_OPTIONS", " ",
                       bg_format(arena, "--import \"%s\"", path));
    if (bg_list_through_plugin(out, request, plugin, call, err) < 0)
        return -1;
    if (!out->obstacle && !out->rows.count)
        out->obstacle = "benchgate's plugin saw none of its benchmarks; leave out `browser`, and "
                        "any `provider` or `pool` of your own";
    return 0;
}

const bg_driver bg_vitest_driver = {
    .format = "vitest", .sizes_each_row = true, .list = list, .time = bg_time_through_plugin};
