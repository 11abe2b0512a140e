/* Asking a project's build tool about the project, and reading the JSON that it answers with. */
#ifndef BG_COMMANDS_INIT_BUILD_SYSTEMS_TOOL_H
#define BG_COMMANDS_INIT_BUILD_SYSTEMS_TOOL_H

#include "core/parse/json.h"
#include "harness/common/survey.h"

/*
 * Runs a tool in the project's root, and gives its standard output. The error for a tool that is
 * missing or fails has the remedy, followed by the end of what the tool printed.
 */
int bg_run_tool(bg_bytes *out, const bg_survey *survey, bg_strings argv, bg_error *err);

/* Parses a tool's answer and hands it to `read`, whose JSON lasts only until it returns. */
typedef void bg_answer_reader(void *out, bg_parser *parser, const cJSON *answer);
int bg_read_answer(void *out, bg_answer_reader *read, bg_arena *arena, bg_bytes answer,
                   const char *origin, bg_error *err);

#endif
