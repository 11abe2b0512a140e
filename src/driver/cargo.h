/* What Rust's two harnesses share: finding their programs. */
#ifndef BG_DRIVER_CARGO_H
#define BG_DRIVER_CARGO_H

#include "driver/arguments.h"
#include "driver/command.h"

typedef enum { BG_RUST_OTHER, BG_RUST_CRITERION, BG_RUST_LIBTEST } bg_rust_harness;

typedef struct {
    bg_program program;
    bg_rust_harness harness;
} bg_rust_program;
typedef BG_LIST(bg_rust_program) bg_rust_programs;

/* The program that `run` names, or those that its `cargo bench` runs. May set harness->obstacle. */
int bg_find_rust_programs(bg_rust_programs *out, bg_harness *harness,
                          const bg_driver_request *request, bg_error *err);

/* Criterion can print in libtest's format, so that driver needs these. */
int bg_open_criterion(bg_harness *out, const bg_driver_request *request, bg_rust_programs programs,
                      bg_error *err);
bg_call bg_call_criterion(const bg_harness *harness, bg_arena *arena, bg_call program,
                          bg_order order);

#endif
