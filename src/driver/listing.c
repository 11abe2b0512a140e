#include "driver/listing.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "parse/names.h"
#include "runner/environment.h"
#include "runner/metrics.h"
#include "util/file.h"

static bg_command command_of(bg_arena *arena, bg_strings words)
{
    bg_strings quoted = {0};
    BG_EACH(const char *, word, words)
        BG_PUSH(arena, &quoted, bg_shell_word(arena, *word));
    return (bg_command){bg_join(arena, quoted, " "), words};
}

static bool is_one_command(const char *text)
{
    char quote = 0;
    for (const char *at = text; *at; at++) {
        if (*at == '\\' && quote != '\'' && at[1])
            at++;
        else if (quote ? *at == quote : *at == '"' || *at == '\'')
            quote = (char)(quote ? 0 : *at);
        else if (!quote && strchr("|&;<>\n", *at))
            return false;
    }
    return true;
}

static bool is_assignment(const char *word)
{
    size_t name = strcspn(word, "=/-");
    return name && word[name] == '=';
}

int bg_plain_call(bg_call *out, bg_listing *listing, const bg_list_request *request, bg_error *err)
{
    bg_arena *arena = request->arena;
    *out = bg_runner_calls(request->runner, arena).items[0];
    bg_strings argv = out->command.argv;
    if (argv.count != 3 || argv.items[2] != out->command.text)
        return 0;
    if (!is_one_command(out->command.text)) {
        listing->obstacle = "`run` is more than one command, or redirects its output; make it the "
                            "harness's command alone, and use `build`, `prepare`, `dir` and "
                            "`output` for the rest";
        return 0;
    }

    bg_call printer = {.command = bg_command_from_string(
                           arena, bg_format(arena, "printf '%%s\\0' %s", out->command.text))};
    bg_execution printed;
    if (bg_ask(&printed, listing, request, printer, err) < 0)
        return -1;
    bg_strings words = bg_split_list(arena, printed.captured);
    for (; words.count > 1 && is_assignment(*words.items); words.items++, words.count--)
        BG_PUSH(arena, &out->settings, *words.items);
    words.capacity = 0;
    if (!listing->obstacle)
        out->command = command_of(arena, words);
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
    call.settings.capacity = 0; /* so that adding to them makes a copy */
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

const char *bg_program_named(bg_arena *arena, const bg_list_request *request, const bg_call *call,
                             const char *word)
{
    bg_job job = bg_runner_job(request->runner, arena, call);
    const char *path = bg_find_program(arena, job.environment, job.folder, word);
    return path && access(path, X_OK) == 0 ? path : NULL;
}

bool bg_program_mentions(const bg_list_request *request, const bg_call *call, const char *word,
                         const char *text)
{
    enum { LARGEST_PROGRAM = 1 << 30 };
    bg_arena *scratch = bg_arena_child(request->arena);
    const char *path = bg_program_named(scratch, request, call, word);
    bg_bytes file;
    bg_error unreadable;
    bool found = path && bg_file_read(&file, scratch, path, LARGEST_PROGRAM, &unreadable) == 0 &&
                 memmem(file.data, file.size, text, strlen(text));
    bg_arena_free(scratch);
    return found;
}

int bg_ask(bg_execution *out, bg_listing *listing, const bg_list_request *request, bg_call call,
           bg_error *err)
{
    bg_sample sample = {0};
    *out = (bg_execution){.captured = {"", 0}};
    if (call.prepared && bg_runner_prepare(&sample, request->runner, request->arena, err) < 0)
        return -1;
    bg_job job = bg_runner_job(request->runner, request->arena, &call);
    job.capture = true;
    if (!sample.failure && bg_launch(out, request->arena, &job, 1, err) < 0)
        return -1;
    if (sample.failure || out->failure)
        listing->obstacle = bg_format(request->arena,
                                      "asked to list its benchmarks, it %s; let `run` be the "
                                      "harness's own command, or one that passes on its arguments",
                                      sample.failure ? "could not be prepared" : out->failure);
    return 0;
}

int bg_capture_script(const char **path, const bg_list_request *request, bool copy, bg_error *err)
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

int bg_capture_programs(bg_listing *listing, const bg_list_request *request, bg_call call,
                        size_t kept, bg_error *err)
{
    bg_arena *arena = request->arena;
    bg_execution tool;
    if (bg_ask(&tool, listing, request, call, err) < 0)
        return -1;
    bg_bytes calls;
    bg_error none; /* the tool had nothing to run */
    if (listing->obstacle ||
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
        BG_PUSH(arena, &listing->programs, program);
    }
    return 0;
}

bg_row *bg_add_row(bg_listing *listing, const bg_list_request *request, const char *reported,
                   const char *selector)
{
    reported = bg_lasting_name(request->arena, reported);
    const char *name = bg_result_name(request->arena, request->runner->benchmark, reported, false);
    BG_PUSH(request->arena, &listing->rows,
            (bg_row){.name = name, .in_slice = name, .id = name, .selector = selector});
    return &listing->rows.items[listing->rows.count - 1];
}

/* Counts one more of `key`, and returns how many there are now. */
static size_t tally(bg_map *counts, bg_arena *arena, const char *key)
{
    size_t count = 0;
    bg_map_get(counts, key, &count);
    bg_map_put(arena, counts, key, ++count);
    return count;
}

static const char *numbered(bg_arena *arena, const char *name, size_t number)
{
    return number > 1 ? bg_format(arena, "%s #%zu", name, number) : name;
}

void bg_number_namesakes(bg_listing *listing, bg_arena *arena)
{
    bg_map names = {0}, in_programs = {0}, ids = {0}, totals = {0};
    BG_EACH(const bg_row, row, listing->rows)
        tally(&totals, arena, row->id);
    BG_EACH(bg_row, row, listing->rows) {
        const char *in_program = bg_format(arena, "%zu %s", row->program, row->in_slice);
        row->name = numbered(arena, row->name, tally(&names, arena, row->name));
        row->in_slice = numbered(arena, row->in_slice, tally(&in_programs, arena, in_program));
        size_t total = 0;
        bg_map_get(&totals, row->id, &total);
        row->has_namesakes = total > 1;
        if (row->has_namesakes)
            row->id =
                bg_format(arena, "%s #%zu of %zu", row->id, tally(&ids, arena, row->id), total);
    }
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

const char *bg_regex_of(bg_arena *arena, const bg_slice *slices, size_t count)
{
    bg_strings choices = {0};
    for (size_t i = 0; i < count; i++)
        BG_PUSH(arena, &choices, bg_regex_quote(arena, slices[i].row->selector));
    return bg_format(arena, "^(%s)$", bg_join(arena, choices, "|"));
}
