/* This folder is Go's own benchmarks. */
#include "core/model/harness.h"

extern const struct bg_result_reader bg_go_reader;
extern const struct bg_driver bg_go_driver;
extern const struct bg_detector bg_go_detector;
extern const struct bg_result_rules bg_go_rules;

const bg_harness bg_go_harness = {
    .name = "go",
    .row_end = "[0-9] [^ ]+/op",
    .reader = &bg_go_reader,
    .driver = &bg_go_driver,
    .detector = &bg_go_detector,
    .rules = &bg_go_rules,
};
