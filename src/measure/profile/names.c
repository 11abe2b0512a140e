#include "measure/profile/names.h"

#include <ctype.h>
#include <regex.h>
#include <string.h>

#include "core/util/file.h"

static bool is_mangled(const char *name)
{
    return bg_after(name, "_Z") || bg_after(name, "_R");
}

/* An optimiser's copies of a function, and a library's versions of it, are that function. */
static size_t length_without_suffix(const char *name)
{
    static const char *const suffixes[] = {".constprop.", ".isra.", ".part.",    ".cold",
                                           ".llvm.",      "@",      ".lto_priv", ".abi0"};
    size_t length = strlen(name);
    for (size_t i = 0; i < BG_COUNT(suffixes); i++) {
        const char *found = strstr(name, suffixes[i]);
        const char *rest = found ? found + strlen(suffixes[i]) : NULL;
        if (found && found > name && !islower((unsigned char)*rest) &&
            (size_t)(found - name) < length)
            length = (size_t)(found - name);
    }
    return length;
}

/* The C library knows sscanf() as __isoc99_sscanf. */
static const char *without_prefix(const char *name)
{
    static const char *const prefixes[] = {"__GI_",   "__isoc99_", "__isoc23_",
                                           "__libc_", "_IO_",      "__"};
    for (size_t i = 0; i < BG_COUNT(prefixes); i++)
        name = bg_after(name, prefixes[i]) ? bg_after(name, prefixes[i]) : name;
    return name;
}

static const char *repository_path(const bg_namer *namer, const char *file)
{
    const char *path = bg_path_resolve(namer->arena, bg_path(namer->arena, namer->tree, file));
    path = bg_path_within(path, namer->tree);
    return path && bg_map_get(namer->files, path, NULL) ? path : NULL;
}

bg_frame *bg_name_frame(bg_namer *namer, const char *name, const char *file, size_t line,
                        bg_origin otherwise)
{
    bg_frame *frame = BG_NEW(namer->arena, bg_frame, 1);
    frame->file = file ? repository_path(namer, file) : NULL;
    frame->line = frame->file ? line : 0;
    frame->origin = frame->file ? BG_OWN : otherwise;
    name = frame->origin == BG_EXTERNAL ? without_prefix(name) : name;
    frame->name = bg_copy_bytes(namer->arena, name, length_without_suffix(name));
    if (is_mangled(frame->name))
        BG_PUSH(namer->arena, &namer->mangled, frame);
    return frame;
}

bg_origin bg_origin_by_name(const char *symbol)
{
    /* This matches the standard libraries of C++ and Rust, Go's runtime, and C's startup code. */
    static const char standard[] =
        "^_ZN?K?(S[tabsiod]|9__gnu_cxx|3std|4core|5alloc)|^_ZN[0-9]+_?\\$LT\\$(std|core|alloc)\\."
        "\\.|"
        "^_R[A-Za-z]*Cs[0-9A-Za-z]*_(3std|4core|5alloc)|^(runtime\\.|__|_start$)";
    regex_t pattern;
    if (regcomp(&pattern, standard, REG_EXTENDED | REG_NOSUB) != 0)
        return BG_OWN;
    bool matches = regexec(&pattern, symbol, 0, NULL, 0) == 0;
    regfree(&pattern);
    return matches ? BG_BUNDLED : BG_OWN;
}

int bg_demangle(bg_namer *namer, bg_runner *runner, bg_error *err)
{
    enum { MOST_BYTES = 100000 }; /* This keeps one command's words within the kernel's limit. */
    bg_arena *arena = namer->arena;
    for (bg_frames *left = &namer->mangled; left->count;) {
        bg_call call = {.command =
                            bg_command_from_string(arena, "c++filt --no-params --no-verbose")};
        bg_frames asked = {0};
        for (size_t bytes = 0; left->count && bytes < MOST_BYTES; left->count--) {
            bg_frame *frame = left->items[left->count - 1];
            BG_PUSH(arena, &asked, frame);
            BG_PUSH(arena, &call.command.argv, frame->name);
            bytes += strlen(frame->name);
        }
        bg_job job = bg_runner_job(runner, arena, &call);
        job.capture = true;
        bg_execution filter;
        if (bg_launch(&filter, arena, &job, 1, err) < 0)
            return -1;
        bg_strings lines = bg_split(arena, filter.captured.data, '\n');
        for (size_t i = 0; lines.count == asked.count + 1 && i < asked.count; i++)
            asked.items[i]->name = bg_replace(arena, lines.items[i], "(anonymous namespace)::", "");
    }
    return 0;
}
