#include "measure/profile/modules.h"

#include <stdlib.h>
#include <string.h>

/* Of several names for one address, the shortest is the public one, and comes last. */
static int by_address(const void *left, const void *right)
{
    const bg_symbol *a = left, *b = right;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    size_t first = strlen(a->name), second = strlen(b->name);
    return first == second ? strcmp(a->name, b->name) : first < second ? 1 : -1;
}

static void read_symbols(bg_module *module, bg_arena *arena)
{
    int count = dwfl_module_getsymtab(module->file);
    for (int i = 0; i < count; i++) {
        GElf_Sym entry;
        GElf_Addr address;
        GElf_Word section;
        const char *name =
            dwfl_module_getsym_info(module->file, i, &entry, &address, &section, NULL, NULL);
        if (name && entry.st_size && section != SHN_UNDEF && GELF_ST_TYPE(entry.st_info) != STT_TLS)
            BG_PUSH(arena, &module->symbols, (bg_symbol){name, address, entry.st_size});
    }
    if (module->symbols.count)
        qsort(module->symbols.items, module->symbols.count, sizeof(bg_symbol), by_address);
}

static void read_sections(bg_module *module)
{
    GElf_Addr bias;
    size_t names = 0;
    Elf *elf = dwfl_module_getelf(module->file, &bias);
    elf_getshdrstrndx(elf, &names);
    module->is_stripped = !dwfl_module_getdwarf(module->file, &bias);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header = {0};
        gelf_getshdr(section, &header);
        module->is_stripped &= header.sh_type != SHT_SYMTAB;
        module->is_go |= bg_equal(elf_strptr(elf, names, header.sh_name), ".go.buildinfo");
    }
}

const bg_module *bg_module_for(bg_modules *modules, const char *path)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = BG_FIND_LOCAL_DEBUGINFO};
    size_t at;
    if (bg_map_get(&modules->index, path, &at))
        return modules->all.items[at];

    bg_module *module = BG_NEW(modules->arena, bg_module, 1);
    module->path = bg_copy(modules->arena, path);
    module->session = dwfl_begin(&callbacks);
    module->file = dwfl_report_elf(module->session, path, path, -1, 0, true);
    if (module->file) {
        dwfl_report_end(module->session, NULL, NULL);
        read_symbols(module, modules->arena);
        read_sections(module);
    }
    bg_map_put(modules->arena, &modules->index, module->path, modules->all.count);
    BG_PUSH(modules->arena, &modules->all, module);
    return module;
}

void bg_modules_close(bg_modules *modules)
{
    BG_EACH(bg_module *, module, modules->all)
        dwfl_end((*module)->session);
    *modules = (bg_modules){.arena = modules->arena};
}

const bg_symbol *bg_symbol_at(const bg_module *module, uint64_t address)
{
    size_t low = 0, high = module->symbols.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (module->symbols.items[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    const bg_symbol *last = low ? &module->symbols.items[low - 1] : NULL;
    return last && address - last->address < last->size ? last : NULL;
}

const bg_symbol *bg_symbol_named(const bg_module *module, const char *name)
{
    BG_EACH(const bg_symbol, symbol, module->symbols)
        if (bg_equal(symbol->name, name))
            return symbol;
    return NULL;
}

const unsigned char *bg_module_bytes(const bg_module *module, uint64_t address, uint64_t size)
{
    GElf_Addr bias;
    size_t file_size = 0;
    Elf *elf = dwfl_module_getelf(module->file, &bias);
    const char *image = elf_rawfile(elf, &file_size);
    GElf_Phdr segment;
    for (int i = 0; image && gelf_getphdr(elf, i, &segment); i++) {
        uint64_t offset = address - segment.p_vaddr;
        if (segment.p_type == PT_LOAD && offset < segment.p_filesz &&
            segment.p_offset + offset + size <= file_size)
            return (const unsigned char *)image + segment.p_offset + offset;
    }
    return NULL;
}

const bg_symbol *bg_symbol_called(const bg_module *module, uint64_t return_address)
{
    enum { X86_CALL = 0xE8, ARM_CALL = 0x25, ARM_OFFSET_BITS = 26 };
    GElf_Addr bias;
    GElf_Ehdr header;
    uint32_t word;
    const unsigned char *call = bg_module_bytes(module, return_address - 5, 5);
    if (!call || !gelf_getehdr(dwfl_module_getelf(module->file, &bias), &header))
        return NULL;
    memcpy(&word, call + 1, sizeof word);
    uint64_t target = 0;
    if (header.e_machine == EM_X86_64 && *call == X86_CALL)
        target = return_address + (uint64_t)(int32_t)word;
    else if (header.e_machine == EM_AARCH64 && word >> ARM_OFFSET_BITS == ARM_CALL)
        target = return_address - 4 + (uint64_t)((int32_t)(word << (32 - ARM_OFFSET_BITS)) / 16);
    const bg_symbol *symbol = bg_symbol_at(module, target);
    return symbol && symbol->address == target ? symbol : NULL;
}
