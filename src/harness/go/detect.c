/* Go declares its benchmarks nowhere, so the tests are searched. */
#include <string.h>

#include "core/util/file.h"
#include "harness/common/detector.h"

/* Returns the folder of the nearest go.mod above a file, or NULL. */
static const char *module_of(const bg_survey *survey, const char *path)
{
    while (*path) {
        path = bg_survey_folder(survey, path);
        if (bg_exists(bg_path(survey->arena, survey->root, bg_path(survey->arena, path, "go.mod"))))
            return path;
    }
    return NULL;
}

static bg_guess find(const bg_survey *survey)
{
    bg_arena *arena = survey->arena;
    bg_strings tests = bg_survey_find(survey, "*_test.go", "^func Benchmark([^a-z].*)?\\(");
    bg_strings modules = {0};
    BG_EACH(const char *, test, tests) {
        const char *module = module_of(survey, *test);
        if (module && **test != '_' && !strstr(*test, "/_")) /* Go ignores such folders. */
            bg_strings_add_once(arena, &modules, module);
    }
    bg_strings_sort(&modules);

    /* ./... stops at another module, so each gets an entry. */
    bg_guess guess = {0};
    BG_EACH(const char *, each, modules) {
        const char *dir = **each ? *each : NULL;
        bg_guess_add(&guess, arena,
                     (bg_entry){
                         .name = bg_slug(arena, bg_path(arena, "go", *each), 60),
                         .run = "go test -run '^$' -bench . -benchmem -benchtime 100ms ./...",
                         .dir = dir,
                         .always_driven = true,
                         .evidence = bg_path(arena, *each, "go.mod"),
                         .build = dir ? bg_format(arena, "(cd %s && go build ./...)",
                                                  bg_shell_word(arena, bg_path(arena, ".", dir)))
                                      : "go build ./...",
                     });
    }
    return guess;
}

/* Run as written, a row's peak memory would be that of the go tool, which is the larger. */
static bool adapt(bg_sighting *seen)
{
    seen->entry->always_driven = seen->extensible && bg_strings_have(seen->words, "test");
    return true;
}

const bg_detector bg_go_detector = {
    .find = find,
    .adapt = adapt,
    .command = BG_PROGRAM_START "go test( .*)? --?bench[ =]| --?test\\.bench[ =]",
};
