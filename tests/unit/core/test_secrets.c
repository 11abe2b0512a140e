/* Which variables are secret, and what masking leaves of a text. */
#include "unit.h"

#include "core/util/secrets.h"

static const char *masked(bg_arena *arena, const char *setting, const char *text)
{
    bg_secrets_begin(arena, (char *[]){(char *)setting, NULL});
    return bg_mask(arena, text);
}

static bool is_secret(bg_arena *arena, const char *setting)
{
    return bg_equal(masked(arena, setting, strchr(setting, '=') + 1), "***");
}

static void names_mark_values_as_secret(void **state)
{
    static const char *const secret[] = {"API_TOKEN=abcdef",
                                         "npm_config__authToken=abcdef",
                                         "TOKEN_2=abcdef12",
                                         "PGPASSWORD=123456",
                                         "SECRET_KEY_BASE=abcdef12",
                                         "MYSQL_PWD=abcdef",
                                         "GH_PAT=abcdef12",
                                         "APIKEY=abcdef",
                                         "AWS_SECRET_ACCESS_KEY=/abc/def",
                                         "STRIPE_KEY=abcdefghijklmnop"};
    static const char *const plain[] = {
        "USE_TOKEN=false",         "MAX_TOKENS=100000",        "TOKEN_COUNT=100000",
        "TOKENIZER=llama-3",       "TOKEN_STORE=memory",       "PASSWORD_HASHER=argon2",
        "SORT_KEY=timestamp",      "PWD=/not/there",           "PATH=/not/there",
        "GIT_AUTHOR_NAME=test",    "SSH_AUTH_SOCK=/not/there", "SECRETS_AT=/dev/null",
        "PASSWORD_FILE=secrets/db"};
    for (size_t i = 0; i < BG_COUNT(secret); i++)
        if (!is_secret(*state, secret[i]))
            fail_msg("%s is shown", secret[i]);
    for (size_t i = 0; i < BG_COUNT(plain); i++)
        if (is_secret(*state, plain[i]))
            fail_msg("%s is masked", plain[i]);
}

static void a_value_is_found_however_it_is_quoted(void **state)
{
    const char *token = "TOKEN=ab/c'd\"ef";
    assert_string_equal(masked(*state, token, "<ab/c'd\"ef> \"ab\\/c'd\\\"ef\""), "<***> \"***\"");
    assert_string_equal(masked(*state, token, "'ab/c'\\''d\"ef' ab%2Fcdef"), "'***' ***");
    assert_string_equal(masked(*state, token, "ab/c'd"), "ab/c'd");
    assert_null(masked(*state, token, NULL));
}

static void secrets_that_overlap_leave_nothing(void **state)
{
    bg_secrets_begin(*state,
                     (char *[]){"A_TOKEN=abcdef", "B_TOKEN=defghi", "C_TOKEN=abcdef0", NULL});
    assert_string_equal(bg_mask(*state, "abcdefghi abcdef0 abcdefabcdef"), "*** *** ******");
}

static void only_the_password_of_a_url_is_masked(void **state)
{
    static const char *const harmless[] = {
        "ssh://git@host:22/a", "http://host:80/a@b",  "'http://host:80','me@host'", "db://me:@host",
        "file://C:/a@b",       "http://[::1]:80/a@b", "db://me:$PASSWORD@host"};
    for (size_t i = 0; i < BG_COUNT(harmless); i++)
        assert_string_equal(masked(*state, "A=b", harmless[i]), harmless[i]);
    assert_string_equal(masked(*state, "A=b", "a://me:p@ss:1@host/x b://:p@host"),
                        "a://me:***@host/x b://:***@host");
    assert_string_equal(masked(*state, "URL=db://me:hunter2@host", "wrong: hunter2"), "wrong: ***");
    assert_string_equal(masked(*state, "A=b", "a://me:p#s/s@host a:\\/\\/me:$Pass@host"),
                        "a://me:***@host a:\\/\\/me:***@host");
}

static void a_suites_own_name_is_no_secret(void **state)
{
    bg_secrets_begin(*state, (char *[]){"PASSWORD=postgres", NULL});
    bg_secrets_exempt("postgres/select");
    bg_secrets_learn("OTHER_PASSWORD=select");
    assert_string_equal(bg_mask(*state, "postgres/select"), "postgres/select");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(names_mark_values_as_secret),        UNIT(a_value_is_found_however_it_is_quoted),
        UNIT(secrets_that_overlap_leave_nothing), UNIT(only_the_password_of_a_url_is_masked),
        UNIT(a_suites_own_name_is_no_secret),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
