/* count_heap PROGRAM [ARGUMENT...]: one counted run, whose figures end standard output as JSON. */
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/util/json.h"
#include "guest/heap_probe.h"

static void out_of_memory(void *context)
{
    (void)context;
    abort();
}

static int count(bg_json *json, bg_heap_probe *probe, char **argv, bg_error *err)
{
    bg_strings pairs = bg_heap_probe_environment(probe, getenv("COUNT_HEAP_PRELOAD"));
    BG_EACH(const char *, pair, pairs)
        putenv((char *)*pair);
    pid_t pid;
    int status;
    if (posix_spawn(&pid, argv[0], NULL, NULL, argv, environ) != 0 || waitpid(pid, &status, 0) < 0)
        return bg_fail(err, "cannot run %s", argv[0]);
    bg_json_number(json, "exit", WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status));

    bg_heap_counts counts;
    if (bg_heap_probe_read(&counts, probe, argv[0], err) < 0)
        return -1;
    bg_json_number(json, "peak_heap", counts.peak_heap);
    bg_json_number(json, "allocations", counts.allocations);
    bg_json_number(json, "deallocations", counts.deallocations);
    bg_json_number(json, "allocated_bytes", counts.allocated_bytes);
    bg_json_number(json, "deallocated_bytes", counts.deallocated_bytes);
    bg_json_number(json, "leaked_bytes", counts.leaked_bytes);
    return 0;
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    bg_text text = {.arena = bg_arena_new(out_of_memory, NULL)};
    bg_json json = {.out = &text};
    bg_heap_probe *probe;
    bg_error err;
    bg_json_object(&json, NULL, BG_JSON_INLINE);
    if (bg_heap_probe_open(&probe, text.arena, &err) < 0 || count(&json, probe, argv + 1, &err) < 0)
        bg_json_string(&json, "uncounted", err.message);
    bg_json_end(&json);
    printf("\n%s", bg_text_string(&text));
    bg_heap_probe_close(probe);
    bg_arena_free(text.arena);
    return 0;
}
