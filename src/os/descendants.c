#include "os/descendants.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/processes.h"
#include "util/file.h"
#include "util/units.h"

/* "" once the process is gone. */
static const char *read_about(bg_arena *arena, pid_t pid, const char *file)
{
    bg_bytes text = {"", 0};
    bg_error gone;
    bg_file_read(&text, arena, bg_format(arena, "/proc/%d/%s", pid, file), 1 << 20, &gone);
    return text.data;
}

/* The kernel gives this only in clock ticks. */
static double cpu_of_reaped_children(bg_arena *arena, pid_t pid)
{
    enum { USER = 14, SYSTEM = 15 }; /* among the fields from the end of the name */
    const char *name_end = strrchr(read_about(arena, pid, "stat"), ')');
    bg_strings fields = bg_split(arena, name_end ? name_end : "", ' ');
    if (fields.count <= SYSTEM)
        return 0;
    double ticks = strtod(fields.items[USER], NULL) + strtod(fields.items[SYSTEM], NULL);
    return ticks * BG_SECOND / (double)sysconf(_SC_CLK_TCK);
}

bg_descendants bg_descendants_of(bg_arena *arena, pid_t ancestor)
{
    bg_descendants found = {.cpu = cpu_of_reaped_children(arena, ancestor)};
    bg_strings names;
    bg_error ignored;
    bg_folder_list(&names, arena, "/proc", &ignored);
    BG_EACH(const char *, name, names) {
        pid_t pid = (pid_t)strtol(*name, NULL, 10);
        if (pid <= 0 || !bg_descends_from(pid, ancestor))
            continue;
        found.cpu += (double)bg_cpu_time_of(pid) + cpu_of_reaped_children(arena, pid);
        const char *peak = strstr(read_about(arena, pid, "status"), "\nVmHWM:");
        if (!peak) /* it has ended */
            continue;
        found.peak_rss += 1024 * strtod(strchr(peak, ':') + 1, NULL);
        BG_PUSH(arena, &found.alive, pid);
    }
    return found;
}

bg_thread_ids bg_threads_below(bg_arena *arena, pid_t ancestor)
{
    bg_descendants processes = bg_descendants_of(arena, ancestor);
    bg_thread_ids threads = {0};
    BG_EACH(const pid_t, pid, processes.alive) {
        bg_strings names = {0};
        bg_error gone;
        bg_folder_list(&names, arena, bg_format(arena, "/proc/%d/task", *pid), &gone);
        BG_EACH(const char *, name, names)
            BG_PUSH(arena, &threads, (pid_t)strtol(*name, NULL, 10));
    }
    return threads;
}
