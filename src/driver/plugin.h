/*
 * For harnesses that start slowly. A plugin of ours runs inside one, so that a process serves all
 * the rows, and takes turns with the other arms. Its orders come in the environment:
 *
 * BENCHGATE_PLUGIN_LIST     a file to add "listed" to, and a "PLACE<tab>NAME" line for each row
 * BENCHGATE_PLUGIN_0, 1...  "NANOSECONDS<tab>PLACE<tab>NAME" of each row to run. If the driver
 *                           `repeats`, "10x" in place of the nanoseconds is exactly ten calls
 * BENCHGATE_PLUGIN_RESULTS  where their results go, in the harness's own format
 * BENCHGATE_TURNS           how to take turns; see protocol/lockstep.h
 */
#ifndef BG_DRIVER_PLUGIN_H
#define BG_DRIVER_PLUGIN_H

#include "driver/listing.h"

typedef struct {
    const char *harness;
    const char *not_loaded; /* the obstacle where the plugin lists nothing */
    double length;          /* of a slice, in ns */
    bool marks_timing;      /* as in bg_listing */
} bg_plugin;

/* Adds `value` to a variable that holds a list, such as PYTHONPATH, before what it has. */
void bg_extend_variable(bg_call *call, const bg_list_request *request, const char *variable,
                        const char *separator, const char *value);
/* Lets the call import `source` as a module, and the one that our Python plugins share. */
int bg_add_python_module(bg_call *call, const bg_list_request *request, const char *name,
                         bg_bytes source, bg_error *err);

/* `call` loads the plugin. It may be any command, since the orders pass through scripts too. */
int bg_list_through_plugin(bg_listing *out, const bg_list_request *request, bg_plugin plugin,
                           bg_call call, bg_error *err);
bg_call bg_time_through_plugin(const bg_listing *listing, bg_arena *arena, const bg_slice *slices,
                               size_t count);

#endif
