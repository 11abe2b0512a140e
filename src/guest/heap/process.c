#include "guest/heap/process.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "guest/heap/sampling.h"
#include "os/processes.h"

/* This holds the tally until the ledger is mapped, because other libraries start up first. */
static bg_ledger_entry unlisted;
static bg_ledger_entry *self = &unlisted;
static bg_ledger *ledger;
static const char *counter_path = "";
static int64_t live_at_fork;

bool bg_process_ready(void)
{
    static enum { FRESH, PREPARING, READY } progress;
    if (progress == FRESH) {
        progress = PREPARING;
        bg_counter_use(&self->tally);
        self->obstacle = (uint8_t)bg_counter_prepare();
        progress = READY;
    }
    return progress == READY;
}

static const char *file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static void set_name(bg_ledger_entry *entry, const char *path)
{
    const char *name = file_name(path);
    memcpy(entry->name, name, strnlen(name, sizeof entry->name - 1));
}

static bg_ledger_entry *claim_entry(void)
{
    uint32_t index = ledger ? ledger->claimed++ : BG_LEDGER_ENTRIES;
    return index < BG_LEDGER_ENTRIES ? &ledger->entries[index] : NULL;
}

/* Moves what `unlisted` holds into the ledger. */
static void register_process(bg_entry_kind kind)
{
    bg_ledger_entry *entry = claim_entry();
    unlisted.pid = getpid();
    unlisted.kind = (uint8_t)kind;
    if (entry)
        *entry = unlisted;
    self = entry ? entry : &unlisted;
    bg_counter_use(&self->tally);
}

static void before_fork(void)
{
    live_at_fork = self->tally.live;
}

/* The child's heap starts as large as its parent's, but each block is counted only where made. */
static void in_forked_child(void)
{
    if (!ledger)
        return;
    unlisted.tally = (bg_tally){.live = live_at_fork};
    bg_counter_age_blocks();
    register_process(BG_ENTRY_FORK);
}

/* A program's own malloc outranks a preloaded one, which then sees nothing. */
static bool calls_arrive(void)
{
    void *(*volatile allocate)(size_t) = malloc;
    void (*volatile release)(void *) = free;
    bg_tally trial = {0};
    bg_counter_use(&trial);
    release(allocate(1));
    bg_counter_use(&self->tally);
    return trial.allocations && trial.deallocations;
}

static bool is_wrapper(int argc, char **argv)
{
    return argc >= 3 && argv[1][0] == '-' && argv[1][1] != '-' && strchr(argv[1], 'c') &&
           bg_is_shell(file_name(argv[0]));
}

static bg_ledger *map_ledger(void)
{
    const char *path = getenv(BG_LEDGER_VARIABLE);
    int fd = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    if (fd < 0)
        return NULL;
    void *mapped = MAP_FAILED;
    if (lseek(fd, 0, SEEK_END) == sizeof(bg_ledger))
        mapped = mmap(NULL, sizeof(bg_ledger), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    close(fd);
    return mapped == MAP_FAILED ? NULL : mapped;
}

__attribute__((constructor)) static void start(int argc, char **argv)
{
    int saved_errno = errno;
    bg_process_ready();
    if (unlisted.obstacle == BG_COUNTABLE && !calls_arrive())
        unlisted.obstacle = BG_OBSTACLE_ALLOCATOR;
    unlisted.wrapper = is_wrapper(argc, argv);
    set_name(&unlisted, argc > 0 ? argv[0] : "");
    Dl_info library;
    if (dladdr(&unlisted, &library))
        counter_path = library.dli_fname;
    ledger = map_ledger();
    register_process(BG_ENTRY_PROGRAM);
    pthread_atfork(before_fork, NULL, in_forked_child);
    bg_start_sampling();
    errno = saved_errno;
}

static const char *find_variable(char *const *environment, const char *prefix)
{
    for (; environment && *environment; environment++)
        if (strncmp(*environment, prefix, strlen(prefix)) == 0)
            return *environment;
    return NULL;
}

bool bg_passes_counter_on(char *const *environment)
{
    const char *preload = find_variable(environment, "LD_PRELOAD=");
    return preload && strstr(preload, counter_path) &&
           find_variable(environment, BG_LEDGER_VARIABLE "=");
}

bg_ledger_entry *bg_process_announce(bg_entry_kind kind, pid_t pid, const char *path,
                                     char *const *environment)
{
    bg_ledger_entry *entry = claim_entry();
    if (!entry)
        return NULL;
    set_name(entry, path);
    entry->pid = pid;
    entry->stripped = !bg_passes_counter_on(environment);
    entry->kind = (uint8_t)kind;
    /* After vfork(), `self` is the parent. */
    if (pid == self->pid)
        self->replaced = true;
    return entry;
}

void bg_process_retract(bg_ledger_entry *announcement)
{
    if (!announcement)
        return;
    announcement->kind = BG_ENTRY_VOID;
    if (announcement->pid == self->pid)
        self->replaced = false;
}

/* libbenchgate finds the tally through this symbol. It returns NULL where nothing is counted. */
BG_EXPORT bg_tally *counted_tally(void) __asm__(BG_TALLY_SYMBOL);
bg_tally *counted_tally(void)
{
    return self->obstacle == BG_COUNTABLE ? &self->tally : NULL;
}

/* GCC's AddressSanitizer would end a program in which another library comes before its own. */
BG_EXPORT const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
    return "verify_asan_link_order=0";
}
