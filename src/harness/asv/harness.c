/* This folder is airspeed velocity, for Python. */
#include "core/model/harness.h"

extern const struct bg_result_reader bg_asv_reader;
extern const struct bg_driver bg_asv_driver;
extern const struct bg_detector bg_asv_detector;

const bg_harness bg_asv_harness = {
    .name = "asv",
    .row_end = "^\\[ *[0-9.]+%]",
    .reader = &bg_asv_reader,
    .driver = &bg_asv_driver,
    .detector = &bg_asv_detector,
};
