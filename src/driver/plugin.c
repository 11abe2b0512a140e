#include "driver/plugin.h"

#include <math.h>
#include <string.h>

#include "os/embed.h"
#include "runner/environment.h"
#include "util/file.h"

BG_EMBED(python_module, "src/driver/benchgate_plugin.py")

void bg_extend_variable(bg_call *call, const bg_list_request *request, const char *variable,
                        const char *separator, const char *value)
{
    const char *old = bg_environment_get(call->settings, variable);
    old = old ? old : bg_environment_get(request->runner->environment, variable);
    bg_strings setting = {0};
    BG_PUSH(request->arena, &setting,
            bg_format(request->arena, "%s=%s%s%s", variable, value, old && *old ? separator : "",
                      old ? old : ""));
    call->settings = bg_environment_with(request->arena, call->settings, setting);
}

int bg_add_python_module(bg_call *call, const bg_list_request *request, const char *name,
                         bg_bytes source, bg_error *err)
{
    bg_arena *arena = request->arena;
    const char *folder = bg_path(arena, request->folder, "python");
    bg_extend_variable(call, request, "PYTHONPATH", ":", folder);
    if (bg_file_replace(arena, bg_format(arena, "%s/%s.py", folder, name), source, err) < 0)
        return -1;
    return bg_file_replace(arena, bg_path(arena, folder, "benchgate_plugin.py"), python_module(),
                           err);
}

static void add_rows(bg_listing *out, const bg_list_request *request, const char *listed)
{
    bg_strings lines = bg_split(request->arena, listed, '\n');
    BG_EACH(const char *, line, lines) {
        const char *tab = strchr(*line, '\t');
        if (tab)
            bg_add_row(out, request, tab + 1, *line);
    }
    bg_number_namesakes(out, request->arena);
}

int bg_list_through_plugin(bg_listing *out, const bg_list_request *request, bg_plugin plugin,
                           bg_call call, bg_error *err)
{
    bg_arena *arena = request->arena;
    const char *names = bg_path(arena, request->folder, "names");
    bg_call lister = call;
    bg_extend_variable(&lister, request, "BENCHGATE_PLUGIN_LIST", "", names);
    out->obstacle = NULL;
    if (bg_runner_call(&out->run, request->runner, arena, &lister, err) < 0)
        return -1;

    bg_bytes listed;
    bg_error none;
    if (bg_file_read(&listed, arena, names, SIZE_MAX / 2, &none) < 0) {
        out->warmed_up = !out->run.failure;
        out->obstacle = plugin.not_loaded;
    } else if (out->run.process.failure) {
        out->obstacle = "it fails even when it is only asked to list its benchmarks; mend that";
    } else if (strstr(listed.data, "\nlisted\n")) {
        out->obstacle = bg_format(
            arena, "`run` starts %s more than once; give each its own benchmark in the suite",
            plugin.harness);
    } else {
        add_rows(out, request, listed.data);
        call.output = bg_path(arena, request->folder, "results.json");
        BG_PUSH(arena, &out->programs, call);
        out->length = plugin.length;
        out->start = INFINITY;
        out->lockstep = true;
        out->marks_timing = plugin.marks_timing;
    }
    return 0;
}

bg_call bg_time_through_plugin(const bg_listing *listing, bg_arena *arena, const bg_slice *slices,
                               size_t count)
{
    bg_call call = listing->programs.items[0];
    call.settings.capacity = 0;
    /* A variable for each, since Linux limits the length of one. */
    for (size_t i = 0; i < count; i++)
        BG_PUSH(arena, &call.settings,
                bg_format(arena, "BENCHGATE_PLUGIN_%zu=%.0f%s\t%s", i,
                          slices[i].exact ? (double)slices[i].count : slices[i].length,
                          slices[i].exact ? "x" : "", slices[i].row->selector));
    BG_PUSH(arena, &call.settings, bg_format(arena, "BENCHGATE_PLUGIN_RESULTS=%s", call.output));
    return call;
}
