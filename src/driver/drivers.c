#include "driver/driver.h"

extern const bg_driver bg_library_driver, bg_go_driver, bg_gbench_driver, bg_pytest_driver,
    bg_criterion_driver, bg_libtest_driver, bg_jmh_driver, bg_asv_driver, bg_vitest_driver,
    bg_catch2_driver;

static const bg_driver *const drivers[] = {
    &bg_library_driver, &bg_go_driver,  &bg_gbench_driver, &bg_pytest_driver, &bg_criterion_driver,
    &bg_libtest_driver, &bg_jmh_driver, &bg_asv_driver,    &bg_vitest_driver, &bg_catch2_driver,
};

const bg_driver *bg_driver_for(const char *format)
{
    for (size_t i = 0; i < BG_COUNT(drivers); i++)
        if (bg_equal(drivers[i]->format, format))
            return drivers[i];
    return NULL;
}
