/* publish_report REPORT [OPTION...]: ends as a command that judges does, with any report at all. */
#include <stdlib.h>

#include "cli/console.h"
#include "cli/publish.h"
#include "core/saved/saved.h"
#include "core/util/file.h"
#include "harness/import/import.h"

static void out_of_memory(void *context)
{
    (void)context;
    abort();
}

static int publish(bg_arena *arena, bg_strings words, bg_error *err)
{
    bg_arguments arguments = {.arena = arena};
    if (bg_parse_arguments(&arguments, words, BG_TAKES_REPORTS, err) < 0)
        return -1;
    if (arguments.operands.count != 1)
        return bg_fail(err, "usage: publish_report REPORT [OPTION...]");

    const char *path = arguments.operands.items[0];
    bg_bytes text;
    bg_report report;
    if (bg_file_read(&text, arena, path, BG_RESULT_FILE_LIMIT, err) < 0 ||
        bg_read_report(&report, arena, text, path, err) < 0)
        return -1;
    return bg_publish(&arguments, &report, err);
}

int main(int argc, char **argv)
{
    bg_arena *arena = bg_arena_new(out_of_memory, NULL);
    bg_strings words = {.items = (const char **)argv + 1, .count = (size_t)argc - 1};
    bg_error err;
    int status = publish(arena, words, &err);
    if (status < 0)
        bg_print_diagnostic(arena, "error", err.message);
    bg_arena_free(arena);
    return status < 0 ? BG_EXIT_ERROR : status;
}
