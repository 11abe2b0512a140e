/* airspeed velocity, through a plugin that Python imports in asv's place. */
#include "driver/plugin.h"
#include "os/embed.h"

BG_EMBED(asv_plugin, "src/driver/benchgate_asv.py")

static const bg_plugin plugin = {
    .harness = "asv",
    .not_loaded = "it is not `asv run --python=same` in asv 0.6 or later, or PYTHONPATH does not "
                  "reach it. Without that option asv measures a commit of its own choosing, and "
                  "not each arm's code",
    .length = 8 * BG_SLICE_LENGTH, /* as for pytest */
    .marks_timing = true,
};

static int list(bg_listing *out, const bg_list_request *request, bg_error *err)
{
    bg_call call;
    if (bg_plain_call(&call, out, request, err) < 0 ||
        bg_add_python_module(&call, request, "asv", asv_plugin(), err) < 0)
        return -1;
    return bg_list_through_plugin(out, request, plugin, call, err);
}

const bg_driver bg_asv_driver = {
    .format = "asv", .sizes_each_row = true, .list = list, .time = bg_time_through_plugin};
