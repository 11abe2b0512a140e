/* Files carried inside the program, so that it works wherever it is copied. */
#ifndef BG_OS_EMBED_H
#define BG_OS_EMBED_H

#include "core/util/text.h"

/*
 * Defines `static bg_bytes name(void)`, which returns the file at `path`, a string literal. The
 * compiler does not report the dependency, so a makefile must.
 */
#define BG_EMBED(name, path)                                                                 \
    __asm__(".pushsection .rodata\n"                                                         \
            ".hidden bg_" #name "_start, bg_" #name "_end\n"                                 \
            ".globl bg_" #name "_start, bg_" #name "_end\n"                                  \
            "bg_" #name "_start: .incbin \"" path "\"\n"                                     \
            "bg_" #name "_end: .byte 0\n"                                                    \
            ".popsection");                                                                  \
    extern const char bg_##name##_start[], bg_##name##_end[];                                \
    static bg_bytes name(void)                                                               \
    {                                                                                        \
        return (bg_bytes){bg_##name##_start, (size_t)(bg_##name##_end - bg_##name##_start)}; \
    }

#endif
