#include "os/go_clock.h"

#include <dlfcn.h>
#include <elf.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <time.h>
#include <unistd.h>

#include "os/processes.h"
#include "os/programs.h"

/* The stub below starts with these words. */
typedef struct {
    int64_t seconds, nanoseconds; /* the lag */
    uint64_t clock_gettime, pointer;
} stub_data;

#ifdef __x86_64__
/*
 * The stub calls clock_gettime() and subtracts the lag. It tries again if the process was stopped
 * meanwhile. To show that the time of day was read, it moves Go's pointer on to its second entry.
 */
__asm__(".pushsection .rodata\n"
        ".hidden bg_go_stub, bg_go_stub_end\n"
        ".globl bg_go_stub, bg_go_stub_end\n"
        "bg_go_stub:\n"
        "1:  .quad 0\n"
        "2:  .quad 0\n"
        "3:  .quad 0\n"
        "7:  .quad 0\n"
        "    test %edi, %edi; jnz 6f\n"
        "    mov 7b(%rip), %rax; lea 6f(%rip), %rcx; mov %rcx, (%rax)\n"
        "6:  push %rbx; push %rbp; push %r12; push %r13; push %r14\n"
        "    mov %rdi, %r12; mov %rsi, %r13\n"
        "4:  mov 2b(%rip), %rbx; mov 1b(%rip), %rbp\n"
        "    mov %r12, %rdi; mov %r13, %rsi\n"
        "    call *3b(%rip)\n"
        "    cmp 2b(%rip), %rbx; jne 4b\n"
        "    sub %rbx, 8(%r13); jns 5f\n"
        "    addq $1000000000, 8(%r13); inc %rbp\n"
        "5:  sub %rbp, (%r13)\n"
        "    pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx\n"
        "    ret\n"
        "bg_go_stub_end:\n"
        ".popsection");
extern const char bg_go_stub[], bg_go_stub_end[];

static bool write_stub(int memory, uint64_t place, stub_data data, size_t room)
{
    size_t size = (size_t)(bg_go_stub_end - bg_go_stub);
    return size <= room && pwrite(memory, bg_go_stub, size, (off_t)place) == (ssize_t)size &&
           pwrite(memory, &data, sizeof data, (off_t)place) == sizeof data;
}
#else
static bool write_stub(int memory, uint64_t place, stub_data data, size_t room)
{
    (void)memory, (void)place, (void)data, (void)room;
    return false;
}
#endif

static uint64_t auxiliary_value(pid_t process, uint64_t type)
{
    Elf64_auxv_t entries[64] = {0};
    bg_read_process_file((char *)entries, sizeof entries, process, "auxv");
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++)
        if (entries[i].a_type == type)
            return entries[i].a_un.a_val;
    return 0;
}

/* The linker puts small variables first, so large arrays need not be read. */
static uint64_t find_word(int memory, uint64_t start, uint64_t size, uint64_t word)
{
    enum { WORDS = 8192 };
    uint64_t words[WORDS];
    ssize_t got = pread(memory, words, size < sizeof words ? size : sizeof words, (off_t)start);
    for (size_t i = 0; (ssize_t)((i + 1) * sizeof *words) <= got; i++)
        if (words[i] == word)
            return start + i * sizeof *words;
    return 0;
}

/* Every process has the same vDSO, so ours shows where things are in theirs. */
bool bg_go_clock_open(bg_go_clock *out, pid_t process, int64_t lag)
{
    static const char *function;
    void *library = function ? NULL : dlopen("linux-vdso.so.1", RTLD_LAZY | RTLD_NOLOAD);
    function = library ? dlsym(library, "__vdso_clock_gettime") : function;
    const char *ours =
        (const char *)getauxval(AT_SYSINFO_EHDR); /* NOLINT(performance-no-int-to-ptr) */
    /* This section holds the pointer. Only Go has it, and stripping leaves its name. */
    bg_section variables = bg_find_section(bg_name_process_file(process, "exe").path, ".noptrbss");
    int memory = variables.size && function
                     ? open(bg_name_process_file(process, "mem").path, O_RDWR | O_CLOEXEC)
                     : -1;
    if (memory < 0)
        return variables.size;

    /* The stub overwrites the vDSO's table of sections, which is executable and never used. */
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)(const void *)ours;
    uint64_t theirs = auxiliary_value(process, AT_SYSINFO_EHDR);
    uint64_t original = theirs + (uint64_t)(function - ours), place = theirs + header->e_shoff;
    uint64_t start = auxiliary_value(process, AT_ENTRY) + variables.from_entry;
    uint64_t pointer = find_word(memory, start, variables.size, original);
    uint64_t entry = place + sizeof(stub_data);
    if (pointer &&
        write_stub(memory, place, (stub_data){0, 0, original, pointer},
                   (size_t)header->e_shnum * header->e_shentsize) &&
        pwrite(memory, &entry, sizeof entry, (off_t)pointer) == sizeof entry)
        *out = (bg_go_clock){memory, place, pointer, lag};
    else
        close(memory);
    return true;
}

bool bg_go_clock_was_read(const bg_go_clock *clock)
{
    uint64_t first = clock->place + sizeof(stub_data), now = first;
    return clock->place && pread(clock->memory, &now, sizeof now, (off_t)clock->pointer) > 0 &&
           now != first && pwrite(clock->memory, &first, sizeof first, (off_t)clock->pointer) > 0;
}

void bg_go_clock_set(const bg_go_clock *clock, int64_t lag)
{
    int64_t own = lag - clock->origin, parts[] = {own / 1000000000, own % 1000000000};
    if (clock->place && pwrite(clock->memory, parts, sizeof parts, (off_t)clock->place) < 0)
        return; /* The process has ended. */
}

void bg_go_clock_close(bg_go_clock *clock)
{
    if (clock->place)
        close(clock->memory);
    *clock = (bg_go_clock){0};
}
