/* This folder is vitest's benchmarks, for JavaScript. */
#include "core/model/harness.h"

extern const struct bg_result_reader bg_vitest_reader;
extern const struct bg_driver bg_vitest_driver;
extern const struct bg_detector bg_vitest_detector;

const bg_harness bg_vitest_harness = {
    .name = "vitest",
    .reader = &bg_vitest_reader,
    .driver = &bg_vitest_driver,
    .detector = &bg_vitest_detector,
};
