/* Drives vitest through a plugin, which Node imports into each of its processes. */
#include "core/util/file.h"
#include "harness/common/plugin.h"
#include "os/embed.h"

BG_EMBED(vitest_plugin, "src/harness/vitest/benchgate_vitest.mjs")

static int open_harness(bg_arm_harness *out, const bg_driver_request *request, bg_error *err)
{
    bg_arena *arena = request->arena;
    const char *path = bg_path(arena, request->folder, "benchgate_vitest.mjs");
    if (bg_install_plugin(out, request, path, vitest_plugin(), err) < 0)
        return -1;
    bg_prepend_for_plugin(out, request, "NODE_OPTIONS", bg_format(arena, "--import \"%s\"", path),
                          ' ');
    return 0;
}

const bg_driver bg_vitest_driver = {.open = open_harness, .call = bg_call_plugin};
