/* What every unit test needs: cmocka, and an arena that lasts for the test. */
#ifndef BG_TESTS_UNIT_H
#define BG_TESTS_UNIT_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "core/util/text.h"

static inline void unit_out_of_memory(void *context)
{
    (void)context;
    abort();
}

static inline int unit_open_arena(void **state)
{
    *state = bg_arena_new(unit_out_of_memory, NULL);
    return 0;
}

static inline int unit_close_arena(void **state)
{
    bg_arena_free(*state);
    return 0;
}

/* The test finds its arena in *state. */
#define UNIT(test) cmocka_unit_test_setup_teardown(test, unit_open_arena, unit_close_arena)

static inline bg_bytes bytes_of(const char *string)
{
    return (bg_bytes){string, strlen(string)};
}

#define assert_contains(text, part) unit_contains(text, part, __FILE__, __LINE__)
static inline void unit_contains(const char *text, const char *part, const char *file, int line)
{
    if (!text || !strstr(text, part))
        fail_msg("%s:%d: \"%s\" is not in \"%s\"", file, line, part, text ? text : "(null)");
}

#define assert_near(got, wanted, tolerance) unit_near(got, wanted, tolerance, __FILE__, __LINE__)
static inline void unit_near(double got, double wanted, double tolerance, const char *file,
                             int line)
{
    if (!(fabs(got - wanted) <= tolerance))
        fail_msg("%s:%d: %.12g is not within %g of %.12g", file, line, got, tolerance, wanted);
}

#endif
