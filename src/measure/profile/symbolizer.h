/* Finds the functions at an address in a module, inlined ones included. */
#ifndef BG_MEASURE_PROFILE_SYMBOLIZER_H
#define BG_MEASURE_PROFILE_SYMBOLIZER_H

#include "measure/profile/names.h"
#include "measure/profile/unwinder.h"

typedef struct {
    bg_frames frames; /* outermost first; never empty */
    const bg_machine_code *code;
    const bg_symbol *called; /* the function that the instruction calls, or NULL */
} bg_location;

/* Fill in the first two fields. */
typedef struct {
    bg_namer *namer;
    const char *folder; /* a folder outside the tree with the arm's programs, or NULL */

    const char *stripped;      /* a program of the project's that has no symbols, or NULL */
    const char *without_lines; /* a program of the project's without debug information, or NULL */
    bool has_lines;            /* Some function of the project's has a known file and line. */
    BG_LIST(bg_location) known;
    bg_map index;
} bg_symbolizer;

/* Each distinct address is looked up once, since that costs ten times as much as a sample. */
bg_location bg_symbolize(bg_symbolizer *symbolizer, bg_address address);

#endif
