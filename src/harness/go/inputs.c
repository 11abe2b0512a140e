#include "harness/go/inputs.h"

#include <string.h>

#include "core/util/file.h"
#include "harness/common/arguments.h"
#include "harness/common/command.h"

/* `go list` prints a line for each package, with these fields and then the package's files. */
enum { FOLDER, USES_C, MODULE_FILE, FILES };
static const char LINE[] =
    "{{.Dir}}\t{{if and .CgoFiles (not .Standard)}}cgo{{end}}\t{{with .Module}}{{.GoMod}}{{end}}"
    "\t{{join .GoFiles \"\\t\"}}\t{{join .SFiles \"\\t\"}}\t{{join .HFiles \"\\t\"}}"
    "\t{{join .SysoFiles \"\\t\"}}\t{{join .EmbedFiles \"\\t\"}}";

/* Go takes a flag with one hyphen or two, and its value after a space or an equals sign. */
static const char *flag_name(bg_arena *arena, const char *word)
{
    const char *name = word + strspn(word, "-");
    return name == word ? "" : bg_copy_bytes(arena, name, strcspn(name, "="));
}

void bg_add_go_lister(bg_program *program, const bg_driver_request *request, const bg_call *go_test,
                      const char *go)
{
    bg_arena *arena = request->arena;
    bg_job job = bg_runner_job(request->runner, arena, go_test);
    const char *path = bg_find_program(arena, job.environment, job.folder, go);
    bg_call list = {.folder = program->call.folder, .settings = program->call.settings};
    list = bg_call_with(arena, list, path ? path : go, "list", "-deps", "-test", "-f", LINE, NULL);

    bg_strings words = go_test->command.argv;
    for (size_t i = 0; i < words.count; i++) {
        const char *name = flag_name(arena, words.items[i]);
        bool has_value = bg_is_among(name, "tags mod");
        if (bg_is_among(name, "overlay modfile toolexec pgo") ||
            bg_ends_with(words.items[i], ".go"))
            program->doubt = bg_format(arena, "`go test` is given %s", words.items[i]);
        if (has_value || bg_is_among(name, "race msan asan"))
            list = bg_call_with(arena, list, words.items[i], NULL);
        if (has_value && !strchr(words.items[i], '=') && i + 1 < words.count)
            list = bg_call_with(arena, list, words.items[++i], NULL);
    }
    program->lister = list;
}

int bg_list_go_inputs(bg_program *program, const bg_driver_request *request, bg_error *err)
{
    bg_arena *arena = request->arena;
    bg_execution listed;
    if (bg_ask(&listed, request, program->lister, err) < 0)
        return -1;
    if (listed.failure)
        program->doubt = bg_format(arena, "`go list` %s", listed.failure);
    bg_strings lines = bg_split(arena, listed.captured.data, '\n');
    BG_EACH(const char *, line, lines) {
        bg_strings fields = bg_split(arena, *line, '\t');
        if (fields.count < FILES)
            continue;
        /* C may include any file. A module with a version in its path never changes. */
        if (*fields.items[USES_C] && !strstr(fields.items[FOLDER], "@v"))
            program->doubt = "it has C in it, whose inputs Go does not list";
        if (*fields.items[MODULE_FILE])
            BG_PUSH(arena, &program->inputs, fields.items[MODULE_FILE]);
        /* The one file with a path of its own is the main function that Go generates. */
        for (size_t i = FILES; i < fields.count; i++)
            if (*fields.items[i] && *fields.items[i] != '/')
                BG_PUSH(arena, &program->inputs,
                        bg_path(arena, fields.items[FOLDER], fields.items[i]));
    }
    const char *folder = program->lister.folder;
    BG_PUSH(arena, &program->inputs, bg_path(arena, folder, "default.pgo"));
    for (; strlen(folder) > 1; folder = bg_path_folder(arena, folder))
        BG_PUSH(arena, &program->inputs, bg_path(arena, folder, "go.work"));
    return 0;
}
