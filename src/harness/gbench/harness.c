/* This folder is Google Benchmark, for C++. */
#include "core/model/harness.h"

extern const struct bg_result_reader bg_gbench_reader;
extern const struct bg_driver bg_gbench_driver;
extern const struct bg_detector bg_gbench_detector;

const bg_harness bg_gbench_harness = {
    .name = "gbench",
    .row_end = "\"real_time\":|[0-9] [mun]?s +[0-9.]+ [mun]?s +[0-9]",
    .has_cpu_time = true,
    .reader = &bg_gbench_reader,
    .driver = &bg_gbench_driver,
    .detector = &bg_gbench_detector,
};
