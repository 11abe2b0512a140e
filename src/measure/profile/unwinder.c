#include "measure/profile/unwinder.h"

#include <string.h>

#include "os/files.h"

enum { DEEPEST = 128, PAGE = 4096 };

struct bg_unwinder {
    bg_arena *arena;
    bg_modules *modules;
    pid_t process;
    const bg_module *program;
    uint64_t bias;
    Dwfl *session;
    size_t misses; /* walks that met an address in no module */

    /* The remaining fields belong to the current walk. */
    const bg_registers *registers;
    bg_addresses stack;
    uint64_t page_address;
    char page[PAGE];
};

static pid_t next_thread(Dwfl *session, void *unwinder, void **thread)
{
    (void)session;
    bool is_first = !*thread;
    *thread = unwinder;
    return is_first ? ((bg_unwinder *)unwinder)->process : 0;
}

static bool read_word(Dwfl *session, Dwarf_Addr address, Dwarf_Word *out, void *unwinder)
{
    (void)session;
    bg_unwinder *u = unwinder;
    uint64_t offset = address % PAGE, page = address - offset;
    if (offset + sizeof *out > PAGE)
        return false;
    if (page != u->page_address)
        u->page_address = bg_read_memory(u->page, u->process, page, PAGE) ? page : UINT64_MAX;
    memcpy(out, u->page + offset, sizeof *out);
    return page == u->page_address;
}

static bool set_registers(Dwfl_Thread *thread, void *unwinder)
{
    const bg_registers *registers = ((bg_unwinder *)unwinder)->registers;
    dwfl_thread_state_register_pc(thread, registers->pc);
    return dwfl_thread_state_registers(thread, 0, registers->count, registers->values);
}

static bg_address within(bg_unwinder *u, Dwfl_Module *loaded, uint64_t address)
{
    GElf_Addr bias = 0;
    const char *path = dwfl_module_info(loaded, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
    dwfl_module_getelf(loaded, &bias);
    return (bg_address){bg_module_for(u->modules, *path == '/' ? path : "the kernel"),
                        address - bias};
}

static int note_program(Dwfl_Module *loaded, void **unused, const char *path, Dwarf_Addr start,
                        void *unwinder)
{
    (void)unused;
    bg_unwinder *u = unwinder;
    if (bg_equal(path, u->program->path))
        u->bias = start - within(u, loaded, start).address;
    return DWARF_CB_OK;
}

static void read_mappings(bg_unwinder *u)
{
    static const Dwfl_Callbacks files = {.find_elf = dwfl_linux_proc_find_elf,
                                         .find_debuginfo = BG_FIND_LOCAL_DEBUGINFO};
    static const Dwfl_Thread_Callbacks threads = {.next_thread = next_thread,
                                                  .memory_read = read_word,
                                                  .set_initial_registers = set_registers};
    dwfl_end(u->session);
    u->session = dwfl_begin(&files);
    dwfl_linux_proc_report(u->session, u->process);
    dwfl_report_end(u->session, NULL, NULL);
    dwfl_attach_state(u->session, NULL, u->process, &threads, u);
    dwfl_getmodules(u->session, note_program, u, 0);
}

bg_unwinder *bg_unwinder_open(bg_arena *arena, bg_modules *modules, pid_t process)
{
    bg_unwinder *u = BG_NEW(arena, bg_unwinder, 1);
    u->arena = arena;
    u->modules = modules;
    u->process = process;
    u->program = bg_module_for(modules, bg_process_program(arena, process));
    read_mappings(u);
    return u;
}

void bg_unwinder_close(bg_unwinder *u)
{
    if (u)
        dwfl_end(u->session);
}

bg_address bg_locate_address(bg_unwinder *u, uint64_t address)
{
    Dwarf_Addr end = 0;
    Dwfl_Module *loaded = dwfl_addrmodule(u->session, address);
    bg_address at = loaded ? within(u, loaded, address) : (bg_address){0};
    dwfl_module_info(loaded, NULL, NULL, &end, NULL, NULL, NULL, NULL);
    /* libdw takes the gaps within a module, and the one after it, for part of it. */
    bool is_inside =
        loaded && address < end && (!at.module->file || bg_module_bytes(at.module, at.address, 1));
    return is_inside ? at : (bg_address){NULL, address};
}

const bg_module *bg_unwinder_program(uint64_t *bias, bg_unwinder *u)
{
    *bias = u->bias;
    return u->program;
}

static int add_frame(Dwfl_Frame *frame, void *unwinder)
{
    bg_unwinder *u = unwinder;
    Dwarf_Addr pc;
    bool is_exact;
    if (!dwfl_frame_pc(frame, &pc, &is_exact) || pc < PAGE)
        return DWARF_CB_ABORT;
    BG_PUSH(u->arena, &u->stack, bg_locate_address(u, is_exact ? pc : pc - 1));
    return u->stack.count < DEEPEST ? DWARF_CB_OK : DWARF_CB_ABORT;
}

/* Returns whether every frame lies in a module. */
static bool walk(bg_unwinder *u)
{
    u->stack = (bg_addresses){0};
    u->page_address = UINT64_MAX;
    dwfl_getthread_frames(u->session, u->process, add_frame, u);
    BG_EACH(const bg_address, frame, u->stack)
        if (!frame->module)
            return false;
    return u->stack.count > 0;
}

bg_addresses bg_unwind(bg_unwinder *u, const bg_registers *registers)
{
    enum { MISSES_BEFORE_BACKING_OFF = 16 };
    u->registers = registers;
    if (walk(u))
        return u->stack;
    /* A new library may explain a miss. Generated code always misses, so the retries back off. */
    u->misses++;
    if (u->misses < MISSES_BEFORE_BACKING_OFF || (u->misses & (u->misses - 1)) == 0) {
        read_mappings(u);
        u->misses -= walk(u);
    }
    return u->stack;
}
