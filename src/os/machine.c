#include "os/machine.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "core/util/file.h"
#include "os/cores.h"
#include "os/files.h"

static const char *field(bg_arena *arena, bg_strings lines, const char *name)
{
    BG_EACH(const char *, line, lines) {
        const char *rest = bg_after(*line, name);
        if (rest && rest[strspn(rest, " \t")] == ':')
            return bg_trim(bg_copy(arena, strchr(rest, ':') + 1));
    }
    return "";
}

static const char *cpu_model(bg_arena *arena)
{
    bg_strings lines = bg_split(arena, bg_read_kernel_file(arena, "/proc/cpuinfo"), '\n');
    const char *name = field(arena, lines, "model name");
    if (*field(arena, lines, "CPU part"))
        return bg_format(arena, "Arm %s %s", field(arena, lines, "CPU implementer"),
                         field(arena, lines, "CPU part"));
    /* Hypervisors often give every generation the same vague name. */
    const char *digit = strpbrk(name, "0123456789"), *clock = strchr(name, '@');
    if (*name && (!digit || (clock && clock < digit)))
        return bg_format(arena, "%s %s.%s", name, field(arena, lines, "cpu family"),
                         field(arena, lines, "model"));
    return *name ? name : "unknown";
}

/* Returns a cgroup's quota in cores. A group with no quota has "max" or -1 in its place. */
static double quota_of(bg_arena *arena, const char *group, bool is_v1)
{
    char *period;
    const char *name = is_v1 ? "cpu.cfs_quota_us" : "cpu.max";
    double time = strtod(bg_read_kernel_file(arena, bg_path(arena, group, name)), &period);
    double length = strtod(
        is_v1 ? bg_read_kernel_file(arena, bg_path(arena, group, "cpu.cfs_period_us")) : period,
        NULL);
    return time > 0 && length > 0 ? time / length : INFINITY;
}

/* Every group above ours limits it too. A container may see only the last of them, at the top. */
static double least_quota(bg_arena *arena, const char *top, const char *path, bool is_v1)
{
    double least = quota_of(arena, top, is_v1);
    for (const char *group = bg_path_tidy(arena, bg_format(arena, "%s/%s", top, path));
         bg_path_within(group, top); group = bg_path_folder(arena, group))
        least = fmin(least, quota_of(arena, group, is_v1));
    return least;
}

static double cpu_quota(bg_arena *arena)
{
    const char *v1 = "", *v2 = "";
    bg_strings lines = bg_split(arena, bg_read_kernel_file(arena, "/proc/self/cgroup"), '\n');
    BG_EACH(const char *, line, lines) {
        /* Each line is ID:CONTROLLERS:PATH, and version 2 lists no controllers. */
        bg_strings fields = bg_split(arena, *line, ':');
        const char *path = strchr(*line, '/');
        if (path && fields.count > 2 && !*fields.items[1])
            v2 = path;
        else if (path && fields.count > 2 &&
                 bg_strings_have(bg_split(arena, fields.items[1], ','), "cpu"))
            v1 = path;
    }
    return fmin(least_quota(arena, "/sys/fs/cgroup", v2, false),
                least_quota(arena, "/sys/fs/cgroup/cpu", v1, true));
}

bg_machine bg_this_machine(bg_arena *arena)
{
    struct utsname system = {.sysname = "unknown", .machine = "unknown"};
    uname(&system);
    double cores = (double)bg_core_count();
    double limit = fmin(cores, fmax(0.01, round(100 * cpu_quota(arena)) / 100));
    bg_machine machine = {
        .os = bg_slug(arena, system.sysname, 32),
        .architecture = bg_copy(arena, system.machine),
        .cpu = cpu_model(arena),
        .cores = (size_t)ceil(limit),
        .cpu_limit = limit,
    };
    static const char *const filler[] = {"(R)", "(TM)", " CPU", " Processor"};
    const char *cpu = machine.cpu;
    for (size_t i = 0; i < BG_COUNT(filler); i++)
        cpu = bg_replace(arena, cpu, filler[i], "");
    const char *kind =
        bg_format(arena, "%s-%s-%s", machine.os, machine.architecture, bg_slug(arena, cpu, 60));
    machine.name = bg_format(arena, "%s-%gcore", kind, limit);
    double former = fmin(cores, ceil(quota_of(arena, "/sys/fs/cgroup", false)));
    machine.former_name = former == limit ? NULL : bg_format(arena, "%s-%gcore", kind, former);
    return machine;
}

bool bg_cpu_frequency_varies(bg_arena *arena)
{
    const char *governor =
        bg_read_kernel_file(arena, "/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor");
    return *governor && !bg_after(governor, "performance");
}

double bg_available_memory(bg_arena *arena)
{
    bg_strings lines = bg_split(arena, bg_read_kernel_file(arena, "/proc/meminfo"), '\n');
    double available = 1024 * strtod(field(arena, lines, "MemAvailable"), NULL);
    static const char *const limits[] = {"/sys/fs/cgroup/memory.max",
                                         "/sys/fs/cgroup/memory/memory.limit_in_bytes"};
    for (size_t i = 0; i < BG_COUNT(limits); i++) {
        double limit = strtod(bg_read_kernel_file(arena, limits[i]), NULL);
        available = limit > 0 ? fmin(available, limit) : available;
    }
    return available;
}
