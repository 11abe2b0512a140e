/* What drivers have in common: reading the user's command, and adding to it. */
#ifndef BG_DRIVER_COMMAND_H
#define BG_DRIVER_COMMAND_H

#include "driver/driver.h"

/*
 * The benchmark's call, with its command split into words as a shell would, so that more can be
 * added. Where it is more than one simple command, this sets harness->obstacle instead.
 */
int bg_plain_call(bg_call *out, bg_harness *harness, const bg_driver_request *request,
                  bg_error *err);
/* A copy of the call, with more words. The list of them ends in NULL. */
__attribute__((sentinel)) bg_call bg_call_with(bg_arena *arena, bg_call call, ...);
/* The value of the last `FLAG=VALUE` or `FLAG VALUE` among a call's words, or NULL. */
const char *bg_flag_value(const bg_call *call, const char *flag);
/* Whether a harness's option for time, which may be NULL, asks for no more than the usual time. */
bool bg_is_hurried(bg_arena *arena, const char *stated);
/* Whether that file holds `text`. Flags are added only to a program that is known to take them. */
bool bg_program_mentions(const bg_driver_request *request, const bg_call *call, const char *word,
                         const char *text);

/* Runs a call for what it prints. */
int bg_ask(bg_execution *out, const bg_driver_request *request, bg_call call, bg_error *err);

/*
 * For a tool such as `go test` that builds programs and then runs them. `call` has been told to run
 * them through `sh SCRIPT`, where bg_capture_script() gave SCRIPT. That only notes how each was to
 * be run, and those calls become harness->programs. The first `kept` words of `call` go before
 * each: they are a wrapper such as `taskset`.
 */
int bg_capture_programs(bg_harness *harness, const bg_driver_request *request, bg_call call,
                        size_t kept, bg_error *err);
/* With `copy`, the programs are copied, since the tool removes them. */
int bg_capture_script(const char **path, const bg_driver_request *request, bool copy,
                      bg_error *err);

/* A regular expression that matches `text` literally, in POSIX's, Go's, Rust's and Java's syntax.
 */
const char *bg_regex_quote(bg_arena *arena, const char *text);
/* A group that matches any of the texts. */
const char *bg_regex_of(bg_arena *arena, bg_strings texts);

#endif
