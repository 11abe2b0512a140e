#include "driver/command.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runner/environment.h"
#include "util/file.h"
#include "util/units.h"

static bg_command command_of(bg_arena *arena, bg_strings words)
{
    bg_strings quoted = {0};
    BG_EACH(const char *, word, words)
        BG_PUSH(arena, &quoted, bg_shell_word(arena, *word));
    return (bg_command){bg_join(arena, quoted, " "), words};
}

/* The first of `stops` that is outside all quotes and $(...), or else the end. */
static const char *skip_to(const char *at, const char *stops)
{
    char quote = 0;
    for (size_t depth = 0; *at; at++) {
        if (*at == '\\' && quote != '\'' && at[1])
            at++;
        else if (quote ? *at == quote : strchr("\"'`", *at) != NULL)
            quote = (char)(quote ? 0 : *at);
        else if (!quote && (*at == '(' || (*at == ')' && depth)))
            depth = *at == '(' ? depth + 1 : depth - 1;
        else if (!quote && !depth && strchr(stops, *at))
            break;
    }
    return at;
}

/* A shell expands an assignment unlike any other word, so those are made, and then printed. */
static const char *script_to_print(size_t *assignments, bg_arena *arena, const char *text)
{
    bg_text values = {.arena = arena};
    const char *word = text + strspn(text, " \t");
    for (int name; word[name = (int)strcspn(word, "=/-$'\"\\ \t")] == '=' && name; ++*assignments) {
        bg_text_addf(&values, "\"%.*s=$%.*s\" ", name, word, name, word);
        word = skip_to(word, " \t");
        word += strspn(word, " \t");
    }
    return bg_format(arena, "set -- %s\n%.*s\nprintf '%%s\\0' %s\"$@\"", word, (int)(word - text),
                     text, bg_text_string(&values));
}

int bg_plain_call(bg_call *out, bg_harness *harness, const bg_driver_request *request,
                  bg_error *err)
{
    bg_arena *arena = request->arena;
    *out = bg_runner_calls(request->runner, arena).items[0];
    bg_strings argv = out->command.argv;
    if (argv.count != 3 || argv.items[2] != out->command.text)
        return 0;
    size_t assignments = 0;
    const char *script = script_to_print(&assignments, arena, out->command.text);
    bg_execution printed = {.captured = {"", 0}};
    bg_call expansion = {.command = bg_command_from_string(arena, script)};
    request->runner->observation = request->observation;
    bool failed =
        !*skip_to(out->command.text, "|&;<>\n") && bg_ask(&printed, request, expansion, err) < 0;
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

const char *bg_flag_value(const bg_call *call, const char *flag)
{
    bg_strings words = call->command.argv;
    const char *value = NULL;
    for (size_t i = 0; i < words.count; i++) {
        const char *rest = bg_after(words.items[i], flag);
        if (rest && *rest == '=')
            value = rest + 1;
        else if (rest && !*rest && i + 1 < words.count)
            value = words.items[i + 1];
    }
    return value;
}

static const char *program_named(bg_arena *arena, const bg_driver_request *request,
                                 const bg_call *call, const char *word)
{
    bg_job job = bg_runner_job(request->runner, arena, call);
    const char *path = bg_find_program(arena, job.environment, job.folder, word);
    return path && access(path, X_OK) == 0 ? path : NULL;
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

bool bg_program_mentions(const bg_driver_request *request, const bg_call *call, const char *word,
                         const char *text)
{
    enum { LARGEST_PROGRAM = 1 << 30 };
    bg_arena *scratch = bg_arena_child(request->arena);
    const char *path = program_named(scratch, request, call, word);
    bg_bytes file;
    bg_error unreadable;
    bool found = path && bg_file_read(&file, scratch, path, LARGEST_PROGRAM, &unreadable) == 0 &&
                 memmem(file.data, file.size, text, strlen(text));
    bg_arena_free(scratch);
    return found;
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

int bg_capture_programs(bg_harness *harness, const bg_driver_request *request, bg_call call,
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
    bg_error none; /* the tool had nothing to run */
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
