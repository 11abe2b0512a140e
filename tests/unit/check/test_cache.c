/* Trimming the cache while another check uses it. */
#include "unit.h"

#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "check/cache/cache.h"
#include "core/util/file.h"

enum { KEY = 1 };

/* Another check's slot, which it lets go of just before the next lock is asked for. */
static bg_slot *about_to_be_released;

int flock(int fd, int operation)
{
    bg_slot *slot = about_to_be_released;
    about_to_be_released = NULL;
    if (slot)
        bg_slot_release(slot);
    return (int)syscall(SYS_flock, fd, operation);
}

/* Whether a build is still there after it was released in the middle of trimming. */
static bool survives_trimming(bg_arena *arena, bool finished)
{
    char folder[] = "/tmp/benchgate-test-XXXXXX";
    bg_cache cache;
    bg_slot slot;
    bg_error err;
    assert_non_null(mkdtemp(folder));
    assert_int_equal(bg_cache_open(&cache, arena, folder, 0, &err), 0);
    assert_int_equal(bg_cache_take(&slot, arena, &cache, KEY, &err), 0);
    assert_int_equal(bg_slot_clear(&slot, &err), 0);
    if (finished)
        assert_int_equal(bg_slot_finish(&slot, &err), 0);

    const char *build = slot.folder;
    about_to_be_released = &slot;
    bg_cache_trim(&cache, arena);
    bool was_released = !about_to_be_released, survives = bg_exists(build);
    about_to_be_released = NULL;
    assert_int_equal(bg_remove(folder, &err), 0);
    assert_true(was_released);
    return survives;
}

static void a_build_that_is_put_away_during_trimming_is_kept(void **state)
{
    assert_true(survives_trimming(*state, true));
}

static void a_build_that_is_given_up_during_trimming_is_removed(void **state)
{
    assert_false(survives_trimming(*state, false));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_build_that_is_put_away_during_trimming_is_kept),
        UNIT(a_build_that_is_given_up_during_trimming_is_removed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
