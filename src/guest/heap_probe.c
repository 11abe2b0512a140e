#include "guest/heap_probe.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/util/file.h"
#include "core/util/units.h"
#include "guest/heap/ledger.h"
#include "guest/heap_preload.h"
#include "os/files.h"
#include "os/programs.h"

struct bg_heap_probe {
    bg_arena *arena;
    int counter_fd, ledger_fd;
    const bg_ledger *ledger;
};

typedef struct {
    const bg_ledger_entry *items;
    size_t count;
} entries;

static int open_ledger(bg_heap_probe *probe, bg_error *err)
{
    void *mapped = MAP_FAILED;
    probe->ledger_fd = bg_open_in_memory("benchgate-heap-ledger");
    if (probe->ledger_fd >= 0 && ftruncate(probe->ledger_fd, sizeof(bg_ledger)) == 0)
        mapped = mmap(NULL, sizeof(bg_ledger), PROT_READ, MAP_SHARED, probe->ledger_fd, 0);
    if (mapped == MAP_FAILED)
        return bg_fail(err, "there is no shared memory to count in: %s", strerror(errno));
    probe->ledger = mapped;
    return 0;
}

int bg_heap_probe_open(bg_heap_probe **out, bg_arena *arena, bg_error *err)
{
    bg_heap_probe *probe = BG_NEW(arena, bg_heap_probe, 1);
    *probe = (bg_heap_probe){.arena = arena, .counter_fd = -1, .ledger_fd = -1};
    *out = NULL;
    if (bg_heap_counter_open(&probe->counter_fd, err) < 0 || open_ledger(probe, err) < 0) {
        bg_heap_probe_close(probe);
        return -1;
    }
    *out = probe;
    return 0;
}

void bg_heap_probe_close(bg_heap_probe *probe)
{
    if (!probe)
        return;
    if (probe->ledger)
        munmap((void *)probe->ledger, sizeof(bg_ledger));
    if (probe->ledger_fd >= 0)
        close(probe->ledger_fd);
    if (probe->counter_fd >= 0)
        close(probe->counter_fd);
}

/* Both files are reached through this process, so a command may close whatever it inherited. */
bg_strings bg_heap_probe_environment(bg_heap_probe *probe, const char *preload)
{
    bg_arena *arena = probe->arena;
    bool others = preload && *preload;
    bg_strings pairs = {0};
    BG_PUSH(arena, &pairs,
            bg_format(arena, BG_PRELOAD_VARIABLE "=%s%s%s",
                      bg_name_descriptor(getpid(), probe->counter_fd).path, others ? ":" : "",
                      others ? preload : ""));
    BG_PUSH(arena, &pairs,
            bg_format(arena, BG_LEDGER_VARIABLE "=%s",
                      bg_name_descriptor(getpid(), probe->ledger_fd).path));
    return pairs;
}

static bool is_process(const bg_ledger_entry *entry)
{
    return entry->kind == BG_ENTRY_PROGRAM || entry->kind == BG_ENTRY_FORK;
}

static bool registers(const bg_ledger_entry *entry, int32_t pid)
{
    return entry->kind == BG_ENTRY_PROGRAM && entry->pid == pid;
}

/* Searches outward, since an answer lies close to its announcement. */
static bool is_answered(entries all, size_t at)
{
    const bg_ledger_entry *announcement = &all.items[at];
    size_t earlier = announcement->kind == BG_ENTRY_SPAWN ? at : 0;
    for (size_t step = 1; step <= earlier || at + step < all.count; step++)
        if ((step <= earlier && registers(announcement - step, announcement->pid)) ||
            (at + step < all.count && registers(announcement + step, announcement->pid)))
            return true;
    return false;
}

/* Returns why the entry's program went uncounted, or NULL if it was counted. */
static const char *why_uncounted(entries all, size_t at)
{
    const bg_ledger_entry *entry = &all.items[at];
    if (is_process(entry))
        return entry->obstacle && !entry->wrapper ? bg_obstacle_text(entry->obstacle) : NULL;
    if (entry->kind == BG_ENTRY_VOID || is_answered(all, at))
        return NULL;
    return entry->stripped ? "was started without the counter's LD_PRELOAD in its environment"
                           : "is statically linked, or otherwise barred from loading the counter";
}

/* What a shell allocates to start a command follows the environment, not the code being judged. */
static bool only_starts_others(const bg_ledger_entry *entry)
{
    return entry->wrapper && (double)entry->tally.peak < BG_MEBIBYTE;
}

/* The peak is the largest process's: a sum would depend on how they happened to overlap. */
static void add_process(bg_heap_counts *sum, const bg_ledger_entry *entry)
{
    const bg_tally *tally = &entry->tally;
    sum->peak_heap = fmax(sum->peak_heap, (double)tally->peak);
    sum->allocations += (double)tally->allocations;
    sum->deallocations += (double)tally->deallocations;
    sum->allocated_bytes += (double)tally->allocated_bytes;
    sum->deallocated_bytes += (double)tally->deallocated_bytes;
    if (!entry->replaced)
        sum->leaked_bytes += (double)(tally->allocated_bytes - tally->deallocated_bytes);
}

static int add_up(bg_heap_counts *out, entries all, bg_error *err)
{
    bg_heap_counts programs = {0}, shells = {0};
    bool any_program = false, any_shell = false;
    BG_EACH(const bg_ledger_entry, entry, all) {
        if (!is_process(entry) || entry->obstacle)
            continue;
        bool shell = only_starts_others(entry);
        add_process(shell ? &shells : &programs, entry);
        *(shell ? &any_shell : &any_program) = true;
    }
    if (!any_program && !any_shell)
        return bg_fail(err, "the program did not load the counter: it may be set-user-ID, built "
                            "for another C library, or run by a statically linked interpreter");
    *out = any_program ? programs : shells;
    return 0;
}

int bg_heap_probe_read(bg_heap_counts *out, bg_heap_probe *probe, const char *program,
                       bg_error *err)
{
    entries all = {probe->ledger->entries, probe->ledger->claimed};
    if (program && bg_is_static_program(program))
        return bg_fail(err, "the program %s", bg_obstacle_text(BG_OBSTACLE_STATIC));
    if (all.count > BG_LEDGER_ENTRIES)
        return bg_fail(err, "the command started too many processes to follow");
    for (size_t i = 0; i < all.count; i++) {
        const char *gap = why_uncounted(all, i);
        if (gap)
            return bg_fail(err, "the program `%.*s` %s", (int)sizeof all.items[i].name,
                           all.items[i].name, gap);
    }
    return add_up(out, all, err);
}
