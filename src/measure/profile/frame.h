/* Stacks whose frames have names. */
#ifndef BG_MEASURE_PROFILE_FRAME_H
#define BG_MEASURE_PROFILE_FRAME_H

#include <stdint.h>

#include "core/util/text.h"

typedef enum {
    BG_EXTERNAL, /* code of the system, or of an interpreter */
    BG_BUNDLED,  /* a library that is linked into the project's program, or interpreted with it */
    BG_OWN,
} bg_origin;

/* A function, which may have been inlined. */
typedef struct {
    const char *name;
    const char *file; /* the path in the repository, or NULL for others' code */
    size_t line;      /* the line where the function begins, or 0 */
    bg_origin origin;
} bg_frame;
typedef BG_LIST(bg_frame *) bg_frames;

/* A function as the linker placed it, with all that was inlined into it. */
typedef struct {
    const char *symbol;
    const bg_frame *function;
    uint64_t address, size;
    const unsigned char *bytes;
    bool is_go;
} bg_machine_code;

typedef struct {
    bg_frames frames;            /* outermost first, after a frame that names the program */
    const bg_machine_code *code; /* the code that was running; NULL unless the project built it */
    const char *stage;           /* the pipeline's stage or the harness's row, or NULL */
    double weight, variance;
    bool waiting, in_service;
} bg_stack;
typedef BG_LIST(bg_stack) bg_stacks;

#endif
