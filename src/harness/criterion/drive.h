/* Criterion can print in libtest's format, so libtest's driver needs these parts of Criterion's. */
#ifndef BG_HARNESS_CRITERION_DRIVE_H
#define BG_HARNESS_CRITERION_DRIVE_H

#include "harness/common/cargo.h"

int bg_open_criterion(bg_arm_harness *out, const bg_driver_request *request,
                      bg_rust_programs programs, bg_error *err);
bg_call bg_call_criterion(const bg_arm_harness *harness, bg_arena *arena, bg_call program,
                          bg_order order);

#endif
