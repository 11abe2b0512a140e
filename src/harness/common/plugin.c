#include "harness/common/plugin.h"

#include <inttypes.h>

#include "core/util/file.h"
#include "harness/common/command.h"

int bg_install_plugin(bg_arm_harness *out, const bg_driver_request *request, const char *path,
                      bg_bytes plugin, bg_error *err)
{
    bg_call call;
    if (bg_plain_call(&call, out, request, err) < 0)
        return -1;
    out->obstacle = NULL; /* No words are added, so the command need not be a simple one. */
    call.row_end = "^benchgate: finished ";
    BG_PUSH(request->arena, &out->programs, (bg_program){.call = call});
    return bg_file_replace(request->arena, path, plugin, err);
}

void bg_prepend_for_plugin(bg_arm_harness *harness, const bg_driver_request *request,
                           const char *variable, const char *value, char separator)
{
    bg_call *call = &harness->programs.items->call;
    bg_arena *arena = request->arena;
    bg_strings all = bg_runner_job(request->runner, arena, call).environment;
    all = bg_environment_prepend(arena, all, variable, value, separator);
    bg_call_set(arena, call, variable, bg_environment_get(all, variable));
}

bg_call bg_call_plugin(const bg_arm_harness *harness, bg_arena *arena, bg_call program,
                       bg_order order)
{
    (void)harness;
    const char *length = order.length == BG_COUNTED ? bg_format(arena, "%" PRIu64 "x", order.count)
                         : order.length == BG_BRIEFLY ? "0"
                                                      : bg_format(arena, "%d", BG_USUAL_MS);
    bg_call_set(arena, &program, "BENCHGATE_LENGTH", length);
    bg_call_set(arena, &program, "BENCHGATE_ROWS", bg_join(arena, order.rows, "\n"));
    return program;
}
