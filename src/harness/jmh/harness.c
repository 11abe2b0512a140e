/* This folder is JMH, for the JVM. */
#include "core/model/harness.h"

extern const struct bg_result_reader bg_jmh_reader;
extern const struct bg_driver bg_jmh_driver;
extern const struct bg_detector bg_jmh_detector;

const bg_harness bg_jmh_harness = {
    .name = "jmh",
    .row_end = "^Result \"",
    .reader = &bg_jmh_reader,
    .driver = &bg_jmh_driver,
    .detector = &bg_jmh_detector,
};
