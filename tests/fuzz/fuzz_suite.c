/* Any bytes are a suite that keeps suite.h's promises, or else an error with a position. */
#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>

#include "core/util/file.h"
#include "project/suite/suite.h"

static void require(bool promise)
{
    if (!promise)
        abort();
}

static void out_of_memory(void *context)
{
    (void)context;
    abort();
}

static void check_suite(const bg_suite_file *suite)
{
    require(suite->benchmarks.count > 0 && suite->benchmarks.count <= BG_SUITE_BENCHMARK_LIMIT);
    BG_EACH(const char *, path, suite->link)
        require(**path && **path != '/' && !bg_path_within(*path, ".."));
    BG_EACH(const bg_benchmark, benchmark, suite->benchmarks) {
        require(bg_suite_find(suite, benchmark->name) == benchmark);
        require(bg_after(benchmark->name, benchmark->family) && benchmark->stages.count > 0);
        require(benchmark->harness || !benchmark->output);
        BG_EACH(const bg_stage, stage, benchmark->stages)
            require(benchmark->size ||
                    (*stage->run.text && stage->run.argv.count && *stage->run.argv.items[0]));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bg_arena *arena = bg_arena_new(out_of_memory, NULL);
    bg_bytes text = {bg_copy_bytes(arena, (const char *)data, size), size};
    bg_suite_file suite;
    bg_error err;
    if (bg_suite_parse(&suite, arena, text, "s", &err) == 0)
        check_suite(&suite);
    else
        require(bg_after(err.message, "s:") && isdigit((unsigned char)err.message[2]));
    bg_arena_free(arena);
    return 0;
}
