/* Walks the stacks of one traced process. It reads unwind tables, so it needs no frame pointers. */
#ifndef BG_MEASURE_PROFILE_UNWINDER_H
#define BG_MEASURE_PROFILE_UNWINDER_H

#include "measure/profile/modules.h"
#include "os/tracer.h"

/* The address of an instruction. In a caller's frame, it lies within the call. */
typedef struct {
    const bg_module *module; /* NULL for code that was generated at run time */
    uint64_t address;        /* an address in the module's file, or else in the process */
} bg_address;
typedef BG_LIST(bg_address) bg_addresses;

typedef struct bg_unwinder bg_unwinder;

/* An unwinder is valid until its process runs another program. */
bg_unwinder *bg_unwinder_open(bg_arena *arena, bg_modules *modules, pid_t process);
/* `unwinder` may be NULL. */
void bg_unwinder_close(bg_unwinder *unwinder);

/* Returns the stack, innermost first, in the unwinder's arena. */
bg_addresses bg_unwind(bg_unwinder *unwinder, const bg_registers *registers);
bg_address bg_locate_address(bg_unwinder *unwinder, uint64_t address);
/* Returns the process's program. *bias is what loading has added to its addresses. */
const bg_module *bg_unwinder_program(uint64_t *bias, bg_unwinder *unwinder);

#endif
