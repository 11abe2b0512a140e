/*
 * Some harnesses cannot be told on their command lines which rows to run, or for how long, so a
 * small plugin sets that. Its orders come in the environment, and so they pass through any script.
 *
 * BENCHGATE_ROWS    the names of the rows, one on each line; or nothing, for all
 * BENCHGATE_LENGTH  the ms for a row whose code does not say; 0 for briefly; "10x" for ten calls
 */
#ifndef BG_HARNESS_COMMON_PLUGIN_H
#define BG_HARNESS_COMMON_PLUGIN_H

#include "harness/common/driver.h"

/* Writes the plugin to `path`, and makes the benchmark's command the harness's only program. */
int bg_install_plugin(bg_arm_harness *out, const bg_driver_request *request, const char *path,
                      bg_bytes plugin, bg_error *err);
/* Puts `value` at the start of a list in that program's environment, such as PYTHONPATH. */
void bg_prepend_for_plugin(bg_arm_harness *harness, const bg_driver_request *request,
                           const char *variable, const char *value, char separator);
/* This is the `call` of every driver that has a plugin. */
bg_call bg_call_plugin(const bg_arm_harness *harness, bg_arena *arena, bg_call program,
                       bg_order order);

#endif
