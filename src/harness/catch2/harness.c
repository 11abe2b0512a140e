/* This folder is Catch2's benchmarks, for C++. */
#include "core/model/harness.h"

extern const struct bg_result_reader bg_catch2_reader;
extern const struct bg_driver bg_catch2_driver;
extern const struct bg_detector bg_catch2_detector;

const bg_harness bg_catch2_harness = {
    .name = "catch2",
    .row_end = "</?BenchmarkResults[ >]",
    .reader = &bg_catch2_reader,
    .driver = &bg_catch2_driver,
    .detector = &bg_catch2_detector,
};
