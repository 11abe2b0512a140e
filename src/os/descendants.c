#include "os/descendants.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/util/units.h"
#include "os/files.h"
#include "os/processes.h"

/* Returns nanoseconds, though the kernel counts this time only in clock ticks. */
static double cpu_of_reaped_children(bg_arena *arena, pid_t pid)
{
    enum { USER = 14, SYSTEM = 15 }; /* These count from the end of the process's name. */
    const char *stat = bg_read_kernel_file(arena, bg_name_process_file(pid, "stat").path);
    const char *name_end = strrchr(stat, ')');
    bg_strings fields = bg_split(arena, name_end ? name_end : "", ' ');
    if (fields.count <= SYSTEM)
        return 0;
    double ticks = strtod(fields.items[USER], NULL) + strtod(fields.items[SYSTEM], NULL);
    return ticks * BG_SECOND / (double)sysconf(_SC_CLK_TCK);
}

bg_descendants bg_descendants_of(bg_arena *arena, pid_t ancestor)
{
    bg_descendants found = {.cpu = cpu_of_reaped_children(arena, ancestor)};
    DIR *processes = opendir("/proc");
    for (pid_t pid; (pid = bg_next_id(processes));) {
        if (!bg_descends_from(pid, ancestor))
            continue;
        found.cpu += (double)bg_cpu_time_of(pid) + cpu_of_reaped_children(arena, pid);
        const char *status = bg_read_kernel_file(arena, bg_name_process_file(pid, "status").path);
        if (!strstr(status, "\nVmHWM:")) /* The process has ended. */
            continue;
        found.peak_rss += 1024 * bg_number_after(status, "\nVmHWM:");
        BG_PUSH(arena, &found.alive, pid);
    }
    return found;
}

bg_thread_ids bg_threads_below(bg_arena *arena, pid_t ancestor)
{
    bg_descendants processes = bg_descendants_of(arena, ancestor);
    bg_thread_ids threads = {0};
    BG_EACH(const pid_t, pid, processes.alive) {
        DIR *tasks = opendir(bg_name_process_file(*pid, "task").path);
        for (pid_t thread; (thread = bg_next_id(tasks));)
            BG_PUSH(arena, &threads, thread);
    }
    return threads;
}
