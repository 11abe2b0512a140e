#include "harness/common/command.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/util/file.h"
#include "core/util/units.h"
#include "runner/environment.h"

static bg_command command_of(bg_arena *arena, bg_strings words)
{
    bg_strings quoted = {0};
    BG_EACH(const char *, word, words)
        BG_PUSH(arena, &quoted, bg_shell_word(arena, *word));
    return (bg_command){bg_join(arena, quoted, " "), words};
}

/* A shell expands assignments in a way of their own, so the script makes them and prints them. */
static const char *script_to_print(bg_arena *arena, const char *text, bg_shell_line line)
{
    bg_text values = {.arena = arena};
    for (size_t i = 0; i < line.assignments; i++) {
        const char *word = line.words.items[i];
        int name = (int)strcspn(word, "=");
        bg_text_addf(&values, "\"%.*s=$%.*s\" ", name, word, name, word);
    }
    return bg_format(arena, "set -- %s\n%.*s\nprintf '%%s\\0' %s\"$@\"", line.command,
                     (int)(line.command - text), text, bg_text_string(&values));
}

int bg_plain_call(bg_call *out, bg_arm_harness *harness, const bg_driver_request *request,
                  bg_error *err)
{
    bg_arena *arena = request->arena;
    *out = bg_runner_calls(request->runner, arena).items[0];
    bg_strings argv = out->command.argv;
    if (argv.count != 3 || argv.items[2] != out->command.text)
        return 0;
    bg_shell_line line = bg_shell_split(arena, out->command.text);
    size_t assignments = line.assignments;
    const char *script = script_to_print(arena, out->command.text, line);
    bg_execution printed = {.captured = {"", 0}};
    bg_call expansion = {.command = bg_command_from_string(arena, script)};
    request->runner->observation = request->observation;
    bool failed = line.is_simple && bg_ask(&printed, request, expansion, err) < 0;
    request->runner->observation = NULL;
    if (failed)
        return -1;
    bg_strings words = bg_split_list(arena, printed.captured);
    if (printed.failure || words.count <= assignments) {
        harness->obstacle = "`run` is more than one command, or redirects its output; make it the "
                            "harness's command alone, and use `build`, `prepare`, `dir` and "
                            "`output` for the rest";
        return 0;
    }
    out->settings = (bg_strings){words.items, assignments, 0};
    out->command =
        command_of(arena, (bg_strings){words.items + assignments, words.count - assignments, 0});
    return 0;
}

bg_call bg_call_with(bg_arena *arena, bg_call call, ...)
{
    bg_strings words = {call.command.argv.items, call.command.argv.count, 0};
    va_list more;
    va_start(more, call);
    for (const char *word; (word = va_arg(more, const char *));)
        BG_PUSH(arena, &words, word);
    va_end(more);
    call.command = command_of(arena, words);
    return call;
}

bg_call bg_call_inserting(bg_arena *arena, bg_call call, size_t at, const char *flag,
                          const char *value)
{
    bg_strings words = call.command.argv;
    call.command.argv.count = at;
    call = bg_call_with(arena, call, flag, value, NULL);
    for (; at < words.count; at++)
        call = bg_call_with(arena, call, words.items[at], NULL);
    return call;
}

bool bg_is_hurried(bg_arena *arena, const char *stated)
{
    double length = 0;
    bg_error not_a_time;
    if (stated && !stated[strspn(stated, "0123456789.")])
        stated = bg_format(arena, "%ss", stated);
    return (!stated || bg_parse_quantity(&length, stated, BG_DURATION, &not_a_time) == 0) &&
           length <= BG_USUAL_MS * BG_MILLISECOND;
}

bool bg_program_holds(bg_arena *arena, const char *path, const char *marks)
{
    enum { LARGEST_PROGRAM = 1 << 30 }; /* The file is read into memory whole. */
    bg_arena *scratch = bg_arena_child(arena);
    bg_strings each = bg_split(scratch, marks, '|');
    bg_bytes file;
    bg_error unreadable;
    bool found = false;
    if (path && access(path, X_OK) == 0 &&
        bg_file_read(&file, scratch, path, LARGEST_PROGRAM, &unreadable) == 0)
        BG_EACH(const char *, mark, each)
            found = found || memmem(file.data, file.size, *mark, strlen(*mark));
    bg_arena_free(scratch);
    return found;
}

bool bg_program_mentions(const bg_driver_request *request, const bg_call *call, const char *word,
                         const char *marks)
{
    bg_arena *arena = request->arena;
    bg_job job = bg_runner_job(request->runner, arena, call);
    return bg_program_holds(arena, bg_find_program(arena, job.environment, job.folder, word),
                            marks);
}

int bg_ask(bg_execution *out, const bg_driver_request *request, bg_call call, bg_error *err)
{
    bg_sample prepared = {0};
    if (call.prepared && bg_runner_prepare(&prepared, request->runner, request->arena, err) < 0)
        return -1;
    *out = (bg_execution){.failure = "could not be prepared", .captured = {"", 0}};
    bg_job job = bg_runner_job(request->runner, request->arena, &call);
    job.capture = true;
    return prepared.failure ? 0 : bg_launch(out, request->arena, &job, 1, err);
}

int bg_capture_script(const char **path, const bg_driver_request *request, bool copy, bg_error *err)
{
    static const char copier[] =
        "mkdir \"$0.$$\" && cp \"$1\" \"$0.$$\" && copy=$0.$$/${1##*/} && shift || exit\n"
        "set -- \"$copy\" \"$@\"\n";
    static const char recorder[] =
        "{ printf '%s\\0' \"$PWD\" \"$#\" \"$@\" && env -0 && printf '\\0'; } >>\"$0.calls\"\n";
    const char *text = bg_format(request->arena, "%s%s", copy ? copier : "", recorder);
    *path = bg_path(request->arena, request->folder, "capture");
    return bg_file_replace(request->arena, *path, (bg_bytes){text, strlen(text)}, err);
}

int bg_capture_programs(bg_arm_harness *harness, const bg_driver_request *request, bg_call call,
                        size_t kept, bg_error *err)
{
    bg_arena *arena = request->arena;
    bg_execution tool;
    if (bg_ask(&tool, request, call, err) < 0)
        return -1;
    harness->is_captured = true;
    if (tool.failure)
        harness->obstacle =
            bg_format(arena, "asked for its programs, it %s; mend that", tool.failure);
    bg_bytes calls;
    bg_error none; /* The file is absent if the tool had nothing to run. */
    if (harness->obstacle ||
        bg_file_read(&calls, arena, bg_path(arena, request->folder, "capture.calls"), SIZE_MAX / 2,
                     &none) < 0)
        return 0;

    bg_strings fields = bg_split_list(arena, calls);
    for (size_t at = 0; at + 2 < fields.count; at++) {
        bg_call program = call;
        bg_strings words = {call.command.argv.items, kept, 0};
        program.folder = fields.items[at++];
        program.settings = (bg_strings){0};
        for (unsigned long left = strtoul(fields.items[at++], NULL, 10); left && at < fields.count;
             left--)
            BG_PUSH(arena, &words, fields.items[at++]);
        while (at < fields.count && *fields.items[at])
            BG_PUSH(arena, &program.settings, fields.items[at++]);
        program.command = command_of(arena, words);
        BG_PUSH(arena, &harness->programs, (bg_program){.call = program});
    }
    return 0;
}

const char *bg_regex_quote(bg_arena *arena, const char *text)
{
    bg_text quoted = {.arena = arena};
    for (const char *at = text; *at; at++) {
        if (strchr("\\.+*?()|[{^$", *at))
            bg_text_add(&quoted, "\\");
        bg_text_add_bytes(&quoted, at, 1);
    }
    return bg_text_string(&quoted);
}

const char *bg_regex_of(bg_arena *arena, bg_strings texts)
{
    bg_strings choices = {0};
    BG_EACH(const char *, text, texts)
        BG_PUSH(arena, &choices, bg_regex_quote(arena, *text));
    return bg_format(arena, "(%s)", bg_join(arena, choices, "|"));
}
