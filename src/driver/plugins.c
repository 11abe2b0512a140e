/*
 * pytest-benchmark and vitest cannot be told on their command lines which rows to run, or for how
 * long. So a small plugin sets that. Its orders come in the environment, and so pass any script:
 *
 * BENCHGATE_ROWS    the names of the rows, one on each line; or nothing, for all
 * BENCHGATE_LENGTH  the ms for a row whose code does not say; 0 for briefly; "10x" for ten calls
 */
#include <inttypes.h>

#include "driver/command.h"
#include "os/embed.h"
#include "runner/environment.h"
#include "util/file.h"

BG_EMBED(pytest_plugin, "src/driver/benchgate_pytest.py")
BG_EMBED(vitest_plugin, "src/driver/benchgate_vitest.mjs")

/* Puts `value` before what a variable that holds a list has already. */
static void extend(bg_call *call, const bg_driver_request *request, const char *variable,
                   const char *value, char separator)
{
    bg_arena *arena = request->arena;
    bg_strings all = bg_runner_job(request->runner, arena, call).environment;
    all = bg_environment_prepend(arena, all, variable, value, separator);
    bg_call_set(arena, call, variable, bg_environment_get(all, variable));
}

static int install(bg_call *call, bg_harness *out, const bg_driver_request *request,
                   const char *path, bg_bytes plugin, bg_error *err)
{
    int status = bg_plain_call(call, out, request, err);
    out->obstacle = NULL; /* No words are added, so it need not be a simple command. */
    call->row_end = "^benchgate: finished ";
    return status < 0 ? -1 : bg_file_replace(request->arena, path, plugin, err);
}

static int open_pytest(bg_harness *out, const bg_driver_request *request, bg_error *err)
{
    const char *folder = bg_path(request->arena, request->folder, "python");
    bg_call call;
    if (install(&call, out, request, bg_path(request->arena, folder, "benchgate_pytest.py"),
                pytest_plugin(), err) < 0)
        return -1;
    extend(&call, request, "PYTHONPATH", folder, ':');
    extend(&call, request, "PYTEST_ADDOPTS", "-p benchgate_pytest", ' ');
    BG_PUSH(request->arena, &out->programs, (bg_program){.call = call});
    out->takes_count = out->marks_timing = true;
    return 0;
}

static int open_vitest(bg_harness *out, const bg_driver_request *request, bg_error *err)
{
    const char *path = bg_path(request->arena, request->folder, "benchgate_vitest.mjs");
    bg_call call;
    if (install(&call, out, request, path, vitest_plugin(), err) < 0)
        return -1;
    extend(&call, request, "NODE_OPTIONS", bg_format(request->arena, "--import \"%s\"", path), ' ');
    BG_PUSH(request->arena, &out->programs, (bg_program){.call = call});
    return 0;
}

static bg_call call(const bg_harness *harness, bg_arena *arena, bg_call program, bg_order order)
{
    (void)harness;
    const char *length = order.length == BG_COUNTED ? bg_format(arena, "%" PRIu64 "x", order.count)
                         : order.length == BG_BRIEFLY ? "0"
                                                      : bg_format(arena, "%d", BG_USUAL_MS);
    bg_call_set(arena, &program, "BENCHGATE_LENGTH", length);
    bg_call_set(arena, &program, "BENCHGATE_ROWS", bg_join(arena, order.rows, "\n"));
    return program;
}

const bg_driver bg_pytest_driver = {"pytest-benchmark", .open = open_pytest, .call = call};
const bg_driver bg_vitest_driver = {"vitest", .open = open_vitest, .call = call};
