#include "measure/profile/symbolizer.h"

#include <dwarf.h>
#include <inttypes.h>
#include <stdio.h>

#include "core/util/file.h"

static const char *string_of(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute));
}

/* Go and Clang write no index of addresses, so the units are searched. */
static Dwarf_Die *find_unit(const bg_module *module, uint64_t address)
{
    Dwarf_Addr bias;
    Dwarf_Die *unit = NULL;
    while ((unit = dwfl_module_nextcu(module->file, unit, &bias)) &&
           dwarf_haspc(unit, address) <= 0)
        continue;
    return unit;
}

/* Go does not say where every function is declared, so `file` and `line` are the fallback. */
static bg_frame *frame_for(bg_symbolizer *s, Dwarf_Die *unit, Dwarf_Die *function,
                           const char *symbol, const char *file, int line)
{
    bg_arena *arena = s->namer->arena;
    const char *name = string_of(function, DW_AT_linkage_name);
    name = name ? name : string_of(function, DW_AT_name);
    file = dwarf_decl_file(function) ? dwarf_decl_file(function) : file;
    dwarf_decl_line(function, &line);
    return bg_name_frame(s->namer, name ? name : symbol,
                         file ? bg_path(arena, string_of(unit, DW_AT_comp_dir), file) : NULL,
                         (size_t)line, BG_BUNDLED);
}

typedef BG_LIST(Dwarf_Die) scopes;

/* Appends the function that holds the address, and then each that was inlined there. */
static bool find_scopes(scopes *out, bg_arena *arena, Dwarf_Die *parent, uint64_t address)
{
    Dwarf_Die child;
    for (int status = dwarf_child(parent, &child); status == 0;
         status = dwarf_siblingof(&child, &child)) {
        int tag = dwarf_tag(&child);
        bool is_function = tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine;
        if (dwarf_haspc(&child, address) > 0) {
            if (is_function)
                BG_PUSH(arena, out, child);
            find_scopes(out, arena, &child, address);
            return true;
        }
        /* A lambda's code lies outside the function, and the class, that it is declared in. */
        bool may_declare =
            tag == DW_TAG_namespace || tag == DW_TAG_structure_type || tag == DW_TAG_class_type ||
            tag == DW_TAG_enumeration_type ||
            (!out->count && (tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block));
        if (may_declare && find_scopes(out, arena, &child, address))
            return true;
    }
    return false;
}

static const char *called_from(int *line, Dwarf_Die *unit, Dwarf_Die *inlined)
{
    Dwarf_Attribute attribute;
    Dwarf_Files *files;
    Dwarf_Word file, number = 0;
    dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &number);
    *line = (int)number;
    return dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &attribute), &file) == 0 &&
                   dwarf_getsrcfiles(unit, &files, NULL) == 0
               ? dwarf_filesrc(files, file, NULL, NULL)
               : NULL;
}

static bg_frames debug_frames(bg_symbolizer *s, bg_address at, const char *symbol)
{
    bg_arena *arena = s->namer->arena;
    Dwarf_Die *unit = at.module->file ? find_unit(at.module, at.address) : NULL;
    bg_frames frames = {0};
    scopes found = {0};
    if (unit)
        find_scopes(&found, arena, unit, at.address);
    for (size_t i = 0; i < found.count; i++) {
        int line = 0;
        Dwarf_Addr within = at.address;
        bool is_known = i + 1 == found.count;
        is_known |= !i && dwarf_lowpc(found.items, &within) == 0;
        Dwarf_Line *place = is_known ? dwarf_getsrc_die(unit, within) : NULL;
        dwarf_lineno(place, &line);
        const char *file = is_known ? dwarf_linesrc(place, NULL, NULL)
                                    : called_from(&line, unit, &found.items[i + 1]);
        BG_PUSH(arena, &frames, frame_for(s, unit, &found.items[i], symbol, file, line));
    }
    return frames;
}

static bg_location look_up(bg_symbolizer *s, bg_address at)
{
    bg_arena *arena = s->namer->arena;
    const bg_module *module = at.module;
    const bg_symbol *symbol = bg_symbol_at(module, at.address);
    const char *program = bg_path_name(module->path), *name = symbol ? symbol->name : program;
    bool is_plugin = bg_after(program, "benchgate_") != NULL;
    bool is_built = bg_path_within(module->path, s->namer->tree) ||
                    (s->folder && bg_path_within(module->path, s->folder) && !is_plugin);
    bg_location location = {.frames = is_built ? debug_frames(s, at, name) : (bg_frames){0}};
    if (!location.frames.count) {
        bg_origin origin = is_built && symbol ? bg_origin_by_name(name) : BG_EXTERNAL;
        BG_PUSH(arena, &location.frames, bg_name_frame(s->namer, name, NULL, 0, origin));
        if (origin == BG_OWN)
            s->without_lines = program;
    }
    BG_EACH(bg_frame *, frame, location.frames)
        s->has_lines |= (*frame)->file != NULL;
    if (is_built && module->is_stripped)
        s->stripped = program;
    if (is_built && symbol) {
        bg_machine_code *code = BG_NEW(arena, bg_machine_code, 1);
        *code = (bg_machine_code){name,
                                  location.frames.items[0],
                                  symbol->address,
                                  symbol->size,
                                  bg_module_bytes(module, symbol->address, symbol->size),
                                  module->is_go};
        location.code = code;
        location.called = bg_symbol_called(module, at.address + 1);
    }
    return location;
}

bg_location bg_symbolize(bg_symbolizer *s, bg_address address)
{
    bg_arena *arena = s->namer->arena;
    char key[48];
    snprintf(key, sizeof key, "%p %" PRIx64, (const void *)address.module, address.address);
    size_t at = s->known.count;
    if (!bg_map_get(&s->index, key, &at)) {
        bg_location location = look_up(s, address);
        bg_map_put(arena, &s->index, bg_copy(arena, key), at);
        BG_PUSH(arena, &s->known, location);
    }
    return s->known.items[at];
}
