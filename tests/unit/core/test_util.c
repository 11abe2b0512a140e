#include "unit.h"

#include "core/util/file.h"
#include "core/util/json.h"
#include "core/util/map.h"
#include "core/util/shell.h"
#include "core/util/unicode.h"
#include "core/util/units.h"

static void lists_and_maps_grow(void **state)
{
    bg_strings keys = {0};
    bg_map map = {0};
    for (size_t i = 0; i < 5000; i++) {
        BG_PUSH(*state, &keys, bg_format(*state, "key %zu", i));
        bg_map_put(*state, &map, keys.items[i], i);
    }
    size_t value = 0;
    assert_true(bg_map_get(&map, "key 4321", &value));
    assert_int_equal(value, 4321);
    assert_false(bg_map_get(&map, "key 5000", NULL));
    assert_string_equal(keys.items[17], "key 17");
}

static void quantities_are_read_as_people_write_them(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        bg_dimension dimension;
        double value;
    } good[] = {
        {"10 %", BG_FRACTION, 0.1},           {"200 ms", BG_DURATION, 2e8},
        {"1.5s", BG_DURATION, 1.5e9},         {"64MB", BG_SIZE, 64e6},
        {"64 MiB", BG_SIZE, 0x1p26},          {"1e3", BG_PLAIN_NUMBER, 1e3},
        {"5\u00a0\u00b5s", BG_DURATION, 5e3},
    };
    bg_error err;
    double value = 0;
    for (size_t i = 0; i < BG_COUNT(good); i++) {
        assert_int_equal(bg_parse_quantity(&value, good[i].text, good[i].dimension, &err), 0);
        assert_near(value, good[i].value, 0);
    }

    static const char *const bad[][2] = {
        {"200", "needs a unit"},     {"-1s", "negative"},          {"1,5s", "comma"},
        {"nan s", "not a duration"}, {"0x10 s", "not a duration"}, {"3 MB", "not a duration"},
    };
    for (size_t i = 0; i < BG_COUNT(bad); i++) {
        assert_int_equal(bg_parse_quantity(&value, bad[i][0], BG_DURATION, &err), -1);
        assert_contains(err.message, bad[i][1]);
    }
}

static void quantities_are_shown_in_three_digits(void **state)
{
    (void)state;
    assert_string_equal(bg_show(1.2e6, "ns").text, "1.20 ms");
    assert_string_equal(bg_show(999.9e6, "ns").text, "1.00 s");
    assert_string_equal(bg_show(0x1p23, "bytes").text, "8.00 MiB");
    assert_string_equal(bg_show(12, "bytes").text, "12 B");
    assert_string_equal(bg_show(12345, "ops/s").text, "12.3k ops/s");
    assert_string_equal(bg_show(12345, "count").text, "12345");
    assert_string_equal(bg_show_change(1.158).text, "+15.8%");
    assert_string_equal(bg_show_change(0.9999).text, "+0.0%");
    assert_string_equal(bg_show_change(12.5).text, "12.5x");
}

/* Returns the text, or the error. */
static const char *decoded(bg_arena *arena, bg_bytes text)
{
    bg_error err;
    return bg_decode_text(&text, arena, &err) < 0 ? bg_copy(arena, err.message) : text.data;
}

static void saved_text_is_normalised(void **state)
{
    static const char little[] = "\xFF\xFE"
                                 "a\0\r\0\n\0\x3D\xD8\x00\xDE",
                      big[] = "\xFE\xFF\0a\0\n\xD8\x3D\xDE\x00";
    const char *clean = "a\n\U0001F600";
    assert_string_equal(decoded(*state, (bg_bytes){little, 12}), clean);
    assert_string_equal(decoded(*state, (bg_bytes){big, 10}), clean);
    assert_string_equal(decoded(*state, bytes_of("\uFEFFa\r\n\U0001F600")), clean);
    /* These are cut off within a character, lack the mark, and have half of a surrogate pair. */
    assert_string_equal(decoded(*state, (bg_bytes){little, 11}), "a\n");
    assert_non_null(strstr(decoded(*state, (bg_bytes){little + 2, 10}), "byte-order mark"));
    assert_non_null(strstr(decoded(*state, (bg_bytes){"\xFF\xFE\x3D\xD8z\0", 6}), "from byte 3"));
}

static void text_cannot_steer_a_terminal_or_a_runner(void **state)
{
    assert_string_equal(bg_printable(*state, "a\033[2J\n\xFF"), "a\\x1b[2J\\n\uFFFD");
    assert_string_equal(bg_printable(*state, " ::error::x"), " \\x3a:error::x");
    assert_string_equal(bg_printable(*state, "a::b ##[group]"), "a::b \\x23#[group]");
    assert_string_equal(bg_shell_word(*state, "it's"), "'it'\\''s'");
}

static void json_keeps_every_bit_and_character(void **state)
{
    bg_text text = {.arena = *state};
    bg_json json = {.out = &text};
    bg_json_array(&json, NULL, BG_JSON_INLINE);
    bg_json_number(&json, NULL, 0.1 + 0.2);
    bg_json_number(&json, NULL, 5000000000000001);
    bg_json_number(&json, NULL, NAN);
    bg_json_string(&json, NULL, "\"\\\001#\u00e9");
    bg_json_end(&json);
    assert_string_equal(text.data, "[0.30000000000000004, 5000000000000001, null, "
                                   "\"\\\"\\\\\\u0001#\u00e9\"]\n");
}

static void paths_and_slips(void **state)
{
    assert_string_equal(bg_path_tidy(*state, "./a//b/../c/"), "a/c");
    assert_string_equal(bg_path_within("/a/b/c", "/a"), "b/c");
    assert_null(bg_path_within("/ab", "/a"));
    static const char *const keys[] = {"timeout", "thresholds", "run"};
    assert_string_equal(bg_nearest("treshold", keys, 3), "thresholds");
    assert_null(bg_nearest("colour", keys, 3));
}

static void shell_lines_are_split_as_a_shell_would(void **state)
{
    bg_shell_line line = bg_shell_split(*state, "A=${B:-x y} ./bm ${F:-(a|b)} \"a\\.b\\\"\" c\\.d");
    assert_true(line.is_simple);
    assert_int_equal(line.assignments, 1);
    assert_string_equal(bg_join(*state, line.words, ","),
                        "A=${B:-x y},./bm,${F:-(a|b)},a\\.b\",c.d");
    assert_true(bg_shell_split(*state, "./bm $(ls | awk {print} | head -1)").is_simple);
    assert_int_equal(bg_shell_split(*state, "N=$(nproc) ./bm $((N + 1))").words.count, 3);
    assert_false(bg_shell_split(*state, "./bm ${F}|cat").is_simple);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(lists_and_maps_grow),
        UNIT(quantities_are_read_as_people_write_them),
        UNIT(quantities_are_shown_in_three_digits),
        UNIT(saved_text_is_normalised),
        UNIT(text_cannot_steer_a_terminal_or_a_runner),
        UNIT(json_keeps_every_bit_and_character),
        UNIT(paths_and_slips),
        UNIT(shell_lines_are_split_as_a_shell_would),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
