#include "os/counter.h"

#include <linux/perf_event.h>
#include <math.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "os/processes.h"

static int open_counter(pid_t process)
{
    struct perf_event_attr event = {
        .type = PERF_TYPE_HARDWARE,
        .size = sizeof event,
        .config = PERF_COUNT_HW_INSTRUCTIONS,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .disabled = process != 0,
        .enable_on_exec = true,
        .inherit = true,
        .exclude_kernel = true,
        .exclude_hv = true,
    };
    return (int)syscall(SYS_perf_event_open, &event, process, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

static void try_counter(void)
{
    open_counter(0);
}

int bg_instruction_counter_open(pid_t process)
{
    static bg_hazard counting;
    return bg_are_harmless(&counting, try_counter) ? open_counter(process) : -1;
}

double bg_instruction_counter_close(int counter)
{
    struct {
        uint64_t count, enabled, running;
    } seen;
    if (counter < 0)
        return NAN;
    bool is_whole =
        read(counter, &seen, sizeof seen) == sizeof seen && seen.running == seen.enabled;
    close(counter);
    return is_whole ? (double)seen.count : NAN;
}

/* Some machines offer a counter that never counts. */
bool bg_cpu_counts_instructions(void)
{
    return bg_instruction_counter_close(bg_instruction_counter_open(0)) > 0;
}
