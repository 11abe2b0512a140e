/*
 * When the gate asks for heap counts, the program starts again with the counter preloaded, before
 * main() has done anything. That sees what a redirection cannot: pointers to free() taken earlier,
 * and libraries loaded later. Where it fails, the heap is counted by redirection after all.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/util/text.h"
#include "guest/heap_preload.h"
#include "library/memory/watch.h"
#include "library/protocol.h"
#include "os/files.h"
#include "os/programs.h"

/* This variable holds the descriptor of the counter, which is first in LD_PRELOAD. */
#define RESTARTED_VARIABLE "BENCHGATE_RESTARTED"

/* Restores the environment, for the benchmark and for the processes that it starts. */
static void tidy_up(const char *descriptor)
{
    const char *preload = getenv(BG_PRELOAD_VARIABLE),
               *others = preload ? strchr(preload, ':') : NULL;
    fcntl((int)strtol(descriptor, NULL, 10), F_SETFD, FD_CLOEXEC);
    if (others)
        setenv(BG_PRELOAD_VARIABLE, others + 1, 1);
    else
        unsetenv(BG_PRELOAD_VARIABLE);
    unsetenv(RESTARTED_VARIABLE);
}

static void restart(char **argv)
{
    int fd;
    bg_error ignored;
    if (bg_heap_counter_open(&fd, &ignored) < 0)
        return;
    const char *others = getenv(BG_PRELOAD_VARIABLE);
    char descriptor[16], *preload;
    snprintf(descriptor, sizeof descriptor, "%d", fd);
    if (asprintf(&preload, "%s%s%s", bg_name_descriptor(0, fd).path, others ? ":" : "",
                 others ? others : "") >= 0) {
        if (setenv(BG_PRELOAD_VARIABLE, preload, 1) == 0) {
            if (setenv(RESTARTED_VARIABLE, descriptor, 1) == 0 && fcntl(fd, F_SETFD, 0) == 0)
                execv(BG_OWN_PROGRAM, argv);
            tidy_up(descriptor);
        }
        free(preload);
    }
    close(fd);
}

__attribute__((constructor(101))) static void restart_to_count_heap(int argc, char **argv)
{
    (void)argc;
    if (!bg_equal(getenv(BG_ORDER_VARIABLE), BG_ORDER_HEAP) || !bg_can_restart())
        return;
    const char *descriptor = getenv(RESTARTED_VARIABLE);
    if (descriptor)
        tidy_up(descriptor);
    else if (bg_heap_lacks_counter())
        restart(argv);
}
