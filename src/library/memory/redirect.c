#include "library/memory/redirect.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/util/arena.h"

/* NOLINTBEGIN(performance-no-int-to-ptr): ELF gives its addresses as integers. */

typedef struct {
    const char *name;
    void *counted, *original;
} hook;

#define HOOK(function) {.name = #function, .counted = (void *)bg_counted_##function},
static hook hooks[] = {
    /* clang-format off */
    HOOK(malloc) HOOK(calloc) HOOK(realloc) HOOK(free) HOOK(posix_memalign) HOOK(aligned_alloc)
    HOOK(memalign) HOOK(valloc) HOOK(pvalloc) HOOK(malloc_usable_size)
    /* clang-format on */
};

typedef struct {
    enum { INSPECT, BEGIN, END } action;
    bool reaches_libc, refused;
} slot_walk;

typedef struct {
    const struct dl_phdr_info *info;
    const ElfW(Dyn) * dynamic;
} object;

static const ElfW(Phdr) * segment_with(const object *in, ElfW(Word) type, uintptr_t address)
{
    for (size_t i = 0; i < in->info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &in->info->dlpi_phdr[i];
        if (segment->p_type == type &&
            address - in->info->dlpi_addr - segment->p_vaddr < segment->p_memsz)
            return segment;
    }
    return NULL;
}

static uintptr_t dynamic_value(const object *in, int tag)
{
    for (const ElfW(Dyn) *entry = in->dynamic; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

/* The loader makes these addresses absolute only where the dynamic section is writable. */
static const char *dynamic_table(const object *in, int tag)
{
    uintptr_t address = dynamic_value(in, tag), base = in->info->dlpi_addr;
    return (const char *)(address < base ? base + address : address);
}

static bool overwrite(const object *in, void **slot, void *target)
{
    uintptr_t page_size = (uintptr_t)getpagesize(), page = (uintptr_t)slot & -page_size;
    const ElfW(Phdr) *segment = segment_with(in, PT_LOAD, (uintptr_t)slot);
    /* The loader leaves a last, partly read-only page writable. */
    bool read_only = segment_with(in, PT_GNU_RELRO, page + page_size - 1);
    if (!segment || !(segment->p_flags & PF_W) ||
        (read_only && mprotect((void *)page, page_size, PROT_READ | PROT_WRITE) < 0))
        return false;
    __atomic_store_n(slot, target, __ATOMIC_RELEASE);
    if (read_only)
        mprotect((void *)page, page_size, PROT_READ);
    return true;
}

static void visit_slot(slot_walk *job, const object *in, const hook *function, void **slot,
                       bool unbound)
{
    if (job->action == INSPECT)
        job->reaches_libc |= function == &hooks[0] && *slot == function->original;
    else if (job->action == BEGIN && *slot != function->counted &&
             (*slot == function->original || unbound))
        job->refused |= !overwrite(in, slot, function->counted);
    else if (job->action == END && *slot == function->counted)
        overwrite(in, slot, function->original);
}

static const hook *hook_named(const char *name)
{
    for (size_t i = 0; i < BG_COUNT(hooks); i++)
        if (name[0] == hooks[i].name[0] && strcmp(name, hooks[i].name) == 0)
            return &hooks[i];
    return NULL;
}

/* Both kinds of relocation begin as ElfW(Rel) does, and what a slot holds shows its purpose. */
static void visit_table(slot_walk *job, const object *in, int table_tag, int size_tag, bool addends)
{
    const ElfW(Sym) *symbols = (const void *)dynamic_table(in, DT_SYMTAB);
    const char *names = dynamic_table(in, DT_STRTAB), *table = dynamic_table(in, table_tag);
    size_t size = dynamic_value(in, size_tag);
    for (size_t at = 0; at < size; at += addends ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel))) {
        const ElfW(Rel) *relocation = (const void *)(table + at);
        size_t index = relocation->r_info >> (sizeof relocation->r_info == 8 ? 32 : 8);
        const hook *function = index ? hook_named(names + symbols[index].st_name) : NULL;
        if (!function)
            continue;
        void **slot = (void **)(in->info->dlpi_addr + relocation->r_offset);
        /* Until its first call, a lazily bound slot points back into its own object. */
        bool unbound = table_tag == DT_JMPREL && segment_with(in, PT_LOAD, (uintptr_t)*slot) &&
                       (uintptr_t)*slot != in->info->dlpi_addr + symbols[index].st_value;
        visit_slot(job, in, function, slot, unbound);
    }
}

static int visit_object(struct dl_phdr_info *info, size_t size, void *job)
{
    (void)size;
    for (size_t i = 0; i < info->dlpi_phnum; i++) {
        if (info->dlpi_phdr[i].p_type != PT_DYNAMIC)
            continue;
        object in = {info, (const void *)(info->dlpi_addr + info->dlpi_phdr[i].p_vaddr)};
        visit_table(job, &in, DT_RELA, DT_RELASZ, true);
        visit_table(job, &in, DT_REL, DT_RELSZ, false);
        visit_table(job, &in, DT_JMPREL, DT_PLTRELSZ, dynamic_value(&in, DT_PLTREL) == DT_RELA);
    }
    return 0;
}

/* NOLINTEND(performance-no-int-to-ptr) */

bg_obstacle bg_redirect_prepare(void)
{
    bg_obstacle obstacle = bg_counter_prepare();
    if (obstacle != BG_COUNTABLE)
        return obstacle;
    for (size_t i = 0; i < BG_COUNT(hooks); i++)
        hooks[i].original = dlsym(RTLD_NEXT, hooks[i].name);

    /* Once malloc has been called some slot holds its address, and shows whose it is. */
    void *volatile block = malloc(1);
    free(block);
    slot_walk job = {.action = INSPECT};
    dl_iterate_phdr(visit_object, &job);
    return job.reaches_libc ? BG_COUNTABLE : BG_OBSTACLE_ALLOCATOR;
}

bool bg_redirect_begin(void)
{
    slot_walk job = {.action = BEGIN};
    dl_iterate_phdr(visit_object, &job);
    return !job.refused;
}

void bg_redirect_end(void)
{
    dl_iterate_phdr(visit_object, &(slot_walk){.action = END});
}
