/* Python's own frames, which sitecustomize.py notes from inside the interpreter. */
#ifndef BG_MEASURE_PROFILE_PYTHON_H
#define BG_MEASURE_PROFILE_PYTHON_H

#include "measure/profile/names.h"
#include "measure/profile/trace.h"

/* Writes sitecustomize.py into a folder, which has to come first in PYTHONPATH. */
int bg_python_install(bg_arena *arena, const char *folder, bg_error *err);
bool bg_is_python(const bg_module *module);
/* If the sample is of a Python process, this asks the process to record its stacks. */
void bg_ask_python(const bg_trace_sample *sample);

/* Fill in the first two fields. A service names each function only once, for all its runs. */
typedef struct {
    bg_namer *namer;
    const char *folder;
    bg_frames functions;
    bg_map words;
} bg_python;

typedef struct bg_python_stacks bg_python_stacks;

/* Reads the stacks that one run has recorded, and empties their file. */
bg_python_stacks *bg_python_take(bg_arena *scratch, bg_python *python);
/* Returns a sample's Python frames, outermost first, if any. Ask in the order of the samples. */
bg_frames bg_python_frames(bg_python_stacks *all, const bg_trace_sample *sample);

#endif
