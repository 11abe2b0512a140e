/* Finds the programs of Rust's two driven harnesses, Criterion and libtest. */
#ifndef BG_HARNESS_COMMON_CARGO_H
#define BG_HARNESS_COMMON_CARGO_H

#include "harness/common/arguments.h"
#include "harness/common/command.h"

typedef enum { BG_RUST_OTHER, BG_RUST_CRITERION, BG_RUST_LIBTEST } bg_rust_harness;

typedef struct {
    bg_program program;
    bg_rust_harness harness;
} bg_rust_program;
typedef BG_LIST(bg_rust_program) bg_rust_programs;

/* Finds the program that `run` names, or those of its `cargo bench`. May set the obstacle. */
int bg_find_rust_programs(bg_rust_programs *out, bg_arm_harness *harness,
                          const bg_driver_request *request, bg_error *err);

#endif
