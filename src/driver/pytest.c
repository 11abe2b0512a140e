/* pytest-benchmark, through a plugin. */
#include "driver/plugin.h"
#include "os/embed.h"

BG_EMBED(pytest_plugin, "src/driver/benchgate_pytest.py")

static const bg_plugin plugin = {
    .harness = "pytest",
    .not_loaded = "pytest did not load benchgate's plugin; let PYTHONPATH and PYTEST_PLUGINS "
                  "reach it, and set your own in `env`",
    /* Enough for the kernel to give each arm ten turns. Each further round would cost a start. */
    .length = 8 * BG_SLICE_LENGTH,
    .marks_timing = true,
};

static int list(bg_listing *out, const bg_list_request *request, bg_error *err)
{
    bg_call call;
    if (bg_plain_call(&call, out, request, err) < 0 ||
        bg_add_python_module(&call, request, "benchgate_pytest", pytest_plugin(), err) < 0)
        return -1;
    bg_extend_variable(&call, request, "PYTEST_PLUGINS", ",", "benchgate_pytest");
    return bg_list_through_plugin(out, request, plugin, call, err);
}

const bg_driver bg_pytest_driver = {.format = "pytest-benchmark",
                                    .sizes_each_row = true,
                                    .repeats = true,
                                    .list = list,
                                    .time = bg_time_through_plugin};
