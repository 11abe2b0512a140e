/* The programs and libraries that a profiled command ran, and their symbols. */
#ifndef BG_MEASURE_PROFILE_MODULES_H
#define BG_MEASURE_PROFILE_MODULES_H

#include <elfutils/libdwfl.h>

#include "core/util/map.h"
#include "core/util/text.h"

/* Addresses here are the file's own, as before it is loaded. */
typedef struct {
    const char *name;
    uint64_t address, size;
} bg_symbol;

typedef struct {
    const char *path;
    Dwfl *session;
    Dwfl_Module *file;          /* NULL where the file cannot be read */
    BG_LIST(bg_symbol) symbols; /* sorted by address */
    bool is_stripped, is_go;
} bg_module;

/* Start with `bg_modules modules = {.arena = arena}`. */
typedef struct {
    bg_arena *arena;
    BG_LIST(bg_module *) all;
    bg_map index;
} bg_modules;

/* Opens the file once, and keeps it open, so it may be removed afterwards. */
const bg_module *bg_module_for(bg_modules *modules, const char *path);
void bg_modules_close(bg_modules *modules);

/* The lookups below return NULL where they find nothing. */
const bg_symbol *bg_symbol_at(const bg_module *module, uint64_t address);
const bg_symbol *bg_symbol_named(const bg_module *module, const char *name);
/* Finds the function that the instruction before an address calls, if that is a direct call. */
const bg_symbol *bg_symbol_called(const bg_module *module, uint64_t return_address);
const unsigned char *bg_module_bytes(const bg_module *module, uint64_t address, uint64_t size);

/* libdw's own ways to find debug information may ask a server. This one stays on the disk. */
#define BG_FIND_LOCAL_DEBUGINFO dwfl_build_id_find_debuginfo

#endif
