#include "measure/own_clock.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "os/embed.h"
#include "os/files.h"
#include "os/programs.h"
#include "runner/environment.h"

BG_EMBED(clock_library, BG_BUILD "/obj/clock.so")

static void add_to_environment(bg_job *job, bg_arena *arena, const bg_own_clock *clock)
{
    const char *file =
        bg_format(arena, BG_CLOCK_VARIABLE "=%s", bg_name_descriptor(getpid(), clock->file).path);
    bg_strings all = bg_environment_with(arena, job->environment, (bg_strings){&file, 1, 0});
    all = bg_environment_prepend(arena, all, BG_PRELOAD_VARIABLE,
                                 bg_name_descriptor(getpid(), clock->library).path, ':');
    /* AddressSanitizer would refuse to be loaded second. */
    job->environment =
        bg_environment_prepend(arena, all, "ASAN_OPTIONS", "verify_asan_link_order=0", ':');
}

int bg_own_clock_open(bg_own_clock *out, bg_job *job, bg_arena *arena, bg_error *err)
{
    int library;
    if (bg_open_embedded(&library, BG_CLOCK_LIBRARY, clock_library(), err) < 0)
        return -1;
    int file = bg_open_in_memory("benchgate-lag");
    void *shared =
        file < 0 || ftruncate(file, sizeof *out->shared) < 0
            ? MAP_FAILED
            : mmap(NULL, sizeof *out->shared, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (shared == MAP_FAILED) {
        int cause = errno;
        close(library);
        close(file);
        return bg_fail(err,
                       "cannot make a clock for the benchmark: %s; check the limits in `ulimit -a`",
                       strerror(cause));
    }
    *out = (bg_own_clock){shared, library, file};
    add_to_environment(job, arena, out);
    return 0;
}

void bg_own_clock_close(bg_own_clock *clock)
{
    if (!clock->shared)
        return;
    munmap(clock->shared, sizeof *clock->shared);
    close(clock->library);
    close(clock->file);
    *clock = (bg_own_clock){0};
}
