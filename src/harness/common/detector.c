#include "harness/common/detector.h"

#include <string.h>

#include "core/util/file.h"

bool bg_is_extensible(bg_shell_line line)
{
    return line.is_simple && !line.has_comment;
}

void bg_extend_command(const bg_sighting *seen, const char *words)
{
    seen->entry->run = bg_format(seen->survey->arena, "%s%s", seen->entry->run, words);
}

void bg_ensure_option(const bg_sighting *seen, const char *option)
{
    bg_arena *arena = seen->survey->arena;
    const char *flag = bg_copy_bytes(arena, option, strcspn(option, " ="));
    if (seen->extensible && !bg_flag_value(seen->words, flag))
        bg_extend_command(seen, bg_format(arena, " %s", option));
}

bool bg_read_from_file(const bg_sighting *seen, const char *flag)
{
    bg_arena *arena = seen->survey->arena;
    const char *file = bg_flag_value(seen->words, flag);
    if (!file && !seen->extensible)
        return false;
    file = file ? file : seen->survey->results_file;
    bg_ensure_option(seen, bg_format(arena, "%s %s", flag, file));
    if (!bg_is_among(file, "- /dev/stdout"))
        seen->entry->output = bg_path_tidy(arena, bg_path(arena, seen->entry->dir, file));
    return true;
}
