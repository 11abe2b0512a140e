/* What the system's format for programs, ELF, and its dynamic loader offer. */
#ifndef BG_OS_PROGRAMS_H
#define BG_OS_PROGRAMS_H

#include <stdint.h>

#include "core/util/text.h"

/* The loader loads the libraries that this variable lists before all others. */
#define BG_PRELOAD_VARIABLE "LD_PRELOAD"

/* Tells whether a file is a program, a shared library or an object file. */
bool bg_is_machine_code(const char *path);
/* Tells whether a file is a program for this machine that names no dynamic loader. */
bool bg_is_static_program(const char *path);
/* Tells whether two files hold one program, apart from its symbols and debug information. */
bool bg_are_same_program(bg_bytes one, bg_bytes other);

/* Returns only a file's instructions, without the paths that differ in any two builds. */
bg_bytes bg_read_code(bg_arena *arena, const char *path);

typedef struct {
    uint64_t from_entry; /* the section's address, less that of the program's entry point */
    uint64_t size;
} bg_section;

/* Finds a section by its name. Its size is 0 where the file has no such section. */
bg_section bg_find_section(const char *path, const char *name);

#endif
