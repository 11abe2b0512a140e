#include "os/family.h"

#include <fcntl.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/protocol/clock.h"
#include "core/util/file.h"
#include "os/cores.h"
#include "os/processes.h"

/* Returns the next listed process that is in the launcher's session, or 0. */
static pid_t next_in_session(DIR *processes, pid_t launcher)
{
    pid_t id;
    do
        id = bg_next_id(processes);
    while (id && (id == launcher || getsid(id) != launcher));
    return id;
}

bg_family bg_family_open(bg_arena *arena, pid_t launcher, bool is_alone)
{
    bg_family family = {.arena = arena, .launcher = launcher};
    if (is_alone)
        return family;
    DIR *processes = opendir("/proc");
    for (pid_t id; (id = next_in_session(processes, launcher));)
        BG_PUSH(arena, &family.earlier_groups, getpgid(id));
    return family;
}

void bg_family_close(bg_family *family)
{
    BG_EACH(bg_member, member, family->members)
        bg_go_clock_close(&member->go_clock);
}

static bg_member *find_member(const bg_family *family, pid_t id)
{
    BG_EACH(bg_member, member, family->members)
        if (member->id == id)
            return member;
    return NULL;
}

static ino_t program_of(pid_t process)
{
    struct stat program;
    return stat(bg_name_process_file(process, "exe").path, &program) == 0 ? program.st_ino : 0;
}

static void add_member(bg_family *family, pid_t id)
{
    pid_t group = getpgid(id);
    BG_EACH(const pid_t, earlier, family->earlier_groups)
        if (*earlier == group)
            return;
    if (group <= 0 || group == family->launcher) /* The process has ended, or not begun. */
        return;
    if (!find_member(family, id)) {
        BG_PUSH(family->arena, &family->members, (bg_member){.id = id});
        family->has_changed = true;
    }

    bg_member *member = find_member(family, id);
    if (member->has_own_clock && program_of(id) != member->program) {
        bg_go_clock_close(&member->go_clock);
        member->has_own_clock = false;
    }
    member->group = group;
    member->is_alive = true;
    DIR *threads = opendir(bg_name_process_file(id, "task").path);
    for (pid_t thread; (thread = bg_next_id(threads));)
        BG_PUSH(family->arena, &family->threads, (bg_member_thread){thread, .process = id});
}

void bg_family_find(bg_family *family)
{
    BG_EACH(bg_member, member, family->members)
        member->is_alive = false;
    family->threads.count = 0;
    family->has_changed = false;
    DIR *processes = opendir("/proc");
    for (pid_t id; (id = next_in_session(processes, family->launcher));)
        add_member(family, id);

    size_t kept = 0;
    BG_EACH(bg_member, member, family->members) {
        if (member->is_alive)
            family->members.items[kept++] = *member;
        else
            bg_go_clock_close(&member->go_clock);
    }
    family->has_changed |= kept < family->members.count;
    family->members.count = kept;
}

/* For a thread that is running, this also fills in `sleeps` and `queued`. */
static bool is_running(bg_member_thread *thread)
{
    char file[32], status[4096];
    snprintf(file, sizeof file, "task/%d/status", thread->id);
    if (!bg_read_process_file(status, sizeof status, thread->process, file) ||
        !strstr(status, "\nState:\tR"))
        return false;
    thread->sleeps = (long)bg_number_after(status, "\nvoluntary_ctxt_switches:");
    thread->queued = bg_scheduling_of(thread->id).queued;
    return true;
}

bg_demand bg_family_poll(bg_family *family, bool thorough)
{
    size_t kept = 0;
    bg_demand demand = {0};
    cpu_set_t cores = {0}, own;
    BG_EACH(const bg_member_thread, before, family->running) {
        bg_member_thread now = *before;
        if (!is_running(&now))
            continue;
        demand.queued = fmax(demand.queued, (double)(now.queued - before->queued));
        if (now.sleeps <= before->sleeps + 1 && sched_getaffinity(now.id, sizeof own, &own) == 0) {
            demand.busy_threads++;
            CPU_OR(&cores, &cores, &own);
        }
        family->running.items[kept++] = now;
    }
    family->running.count = kept;
    size_t allowed = (size_t)CPU_COUNT(&cores);
    demand.busy_threads = demand.busy_threads < allowed ? demand.busy_threads : allowed;

    for (size_t i = 0; (thorough || !kept) && i < family->threads.count; i++) {
        bg_member_thread thread = family->threads.items[i];
        bool is_known = false;
        for (size_t j = 0; j < kept; j++)
            is_known |= family->running.items[j].id == thread.id;
        if (!is_known && bg_is_runnable(thread.id) && is_running(&thread))
            BG_PUSH(family->arena, &family->running, thread);
    }
    return demand;
}

double bg_family_used(bg_family *family)
{
    int64_t used = 0;
    BG_EACH(bg_member, member, family->members) {
        int64_t cpu = bg_cpu_time_of(member->id);
        used += cpu > member->cpu ? cpu - member->cpu : 0;
        member->cpu = cpu;
    }
    return (double)used;
}

static void signal_groups(const bg_family *family, int signal)
{
    pid_t last = 0;
    BG_EACH(const bg_member, member, family->members)
        if (member->group != last)
            kill(-(last = member->group), signal);
}

void bg_family_stop(const bg_family *family)
{
    /* A signal to the process would go to its main thread, which may have to be woken first. */
    BG_EACH(const bg_member_thread, thread, family->running)
        syscall(SYS_tgkill, thread->process, thread->id, SIGSTOP);
    signal_groups(family, SIGSTOP);
}

/* The kernel picks the core within kill(), so the thread is let go again before it can notice. */
void bg_family_continue(const bg_family *family, int core)
{
    bg_guided guided =
        bg_guide_to_core(family->running.count ? family->running.items->id : 0, core);
    signal_groups(family, SIGCONT);
    bg_stop_guiding(&guided);
}

static bool has_loaded_clock(pid_t process)
{
    FILE *maps = fopen(bg_name_process_file(process, "maps").path, "re");
    bool found = false;
    for (char line[512]; maps && !found && fgets(line, sizeof line, maps);)
        found = strstr(line, BG_CLOCK_LIBRARY) != NULL;
    if (maps)
        fclose(maps);
    return found;
}

bool bg_family_give_clocks(bg_family *family, int64_t lag)
{
    bool all = true;
    BG_EACH(const bg_member_thread, thread, family->running) {
        bg_member *member = find_member(family, thread->process);
        if (member && !member->has_own_clock) {
            bool is_go = bg_go_clock_open(&member->go_clock, member->id, lag);
            member->has_own_clock = is_go ? member->go_clock.place : has_loaded_clock(member->id);
            member->program = program_of(member->id);
        }
        all &= !member || member->has_own_clock;
    }
    return all;
}

bool bg_family_read_go_clock(const bg_family *family)
{
    bool any = false;
    BG_EACH(const bg_member, member, family->members)
        any |= bg_go_clock_was_read(&member->go_clock);
    return any;
}

void bg_family_set_go_clocks(const bg_family *family, int64_t lag)
{
    BG_EACH(const bg_member, member, family->members)
        bg_go_clock_set(&member->go_clock, lag);
}

bg_peaks bg_family_peaks(const bg_family *family, bool reset)
{
    bg_peaks all = {0};
    BG_EACH(const bg_member, member, family->members) {
        double peak = bg_process_bytes(member->id, "status", "\nVmHWM:");
        all = (bg_peaks){peak > all.largest ? peak : all.largest, all.sum + peak};
        int fd =
            reset ? open(bg_name_process_file(member->id, "clear_refs").path, O_WRONLY | O_CLOEXEC)
                  : -1;
        if (fd >= 0) {
            bg_write_all(fd, "5", 1); /* Writing 5 resets the peak. */
            close(fd);
        }
    }
    return all;
}

/* Pss divides a shared page among its users, so the sum counts it once. */
double bg_family_total(const bg_family *family)
{
    double total = 0;
    BG_EACH(const bg_member, member, family->members)
        total += bg_process_bytes(member->id, "smaps_rollup", "\nPss:");
    return total;
}
