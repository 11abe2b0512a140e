/* Helps drivers to read the user's command, to add to it, and to run it. */
#ifndef BG_HARNESS_COMMON_COMMAND_H
#define BG_HARNESS_COMMON_COMMAND_H

#include "core/util/shell.h"
#include "harness/common/driver.h"

/*
 * Gives the benchmark's call, with its command expanded into words so that more can be added. If
 * the command is not one simple command, this sets harness->obstacle instead.
 */
int bg_plain_call(bg_call *out, bg_arm_harness *harness, const bg_driver_request *request,
                  bg_error *err);
/* Returns a copy of the call with more words at its end. The first NULL ends the words. */
__attribute__((sentinel)) bg_call bg_call_with(bg_arena *arena, bg_call call, ...);
/* Returns a copy of the call with a flag, and its value unless that is NULL, before word `at`. */
bg_call bg_call_inserting(bg_arena *arena, bg_call call, size_t at, const char *flag,
                          const char *value);
/* Whether the value of a harness's option for time, or NULL, asks for at most BG_USUAL_MS. */
bool bg_is_hurried(bg_arena *arena, const char *stated);
/* Whether the program that `word` names holds any of the `marks`, which "|" separates. */
bool bg_program_mentions(const bg_driver_request *request, const bg_call *call, const char *word,
                         const char *marks);
/* Does the same for the executable at `path`, which may be NULL. */
bool bg_program_holds(bg_arena *arena, const char *path, const char *marks);

/* Runs a call, and captures what it prints. */
int bg_ask(bg_execution *out, const bg_driver_request *request, bg_call call, bg_error *err);

/*
 * Finds the programs of a tool such as `go test`, which builds them and then runs them. `call` must
 * tell the tool to run each through `sh SCRIPT`, with the script from bg_capture_script(). The
 * calls that the script records become harness->programs. Each starts with the first `kept` words
 * of `call`, which are a wrapper such as `taskset`.
 */
int bg_capture_programs(bg_arm_harness *harness, const bg_driver_request *request, bg_call call,
                        size_t kept, bg_error *err);
/* Writes the recording script. With `copy` it copies each program, which the tool would remove. */
int bg_capture_script(const char **path, const bg_driver_request *request, bool copy,
                      bg_error *err);

/* Returns a pattern that matches `text` literally in POSIX, Go, Rust and Java. */
const char *bg_regex_quote(bg_arena *arena, const char *text);
/* Returns a pattern, in parentheses, that matches any of the texts literally. */
const char *bg_regex_of(bg_arena *arena, bg_strings texts);

#endif
