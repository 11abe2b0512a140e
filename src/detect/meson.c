/* Meson's executables whose sources are written for Google Benchmark. */
#include <string.h>

#include "detect/guess.h"
#include "util/file.h"

#define GAP "[ \t\n]*"
/* What stands between a call's brackets, with up to two levels of brackets inside. */
#define FLAT "([^()]|\n)"
#define ARGUMENTS "((" FLAT "|\\((" FLAT "|\\(" FLAT "*\\))*\\))*)"

/* Sources may be named in the call, or in a variable of the same file. */
static bool has_gbench_source(const bg_survey *survey, const char *script, const char *call)
{
    bg_arena *arena = survey->arena;
    const char *text = bg_survey_read(survey, script), *folder = bg_survey_folder(survey, script);
    bg_text lists = {.arena = arena};
    bg_text_add(&lists, call);
    bg_strings variables = bg_capture_all(arena, call, "[ ,:[\n]([A-Za-z_][A-Za-z0-9_]*)");
    BG_EACH(const char *, variable, variables) {
        const char *pattern =
            bg_format(arena, "^[ \t]*%s *\\+?= *(files\\(|\\[)([^])]|\n)*", *variable);
        bg_text_add(
            &lists,
            bg_join(arena, bg_capture_all(arena, text, bg_format(arena, "(%s)", pattern)), " "));
    }
    bg_strings words = bg_capture_all(arena, lists.data, "'([^']*)'");
    BG_EACH(const char *, word, words)
        if (bg_is_gbench_source(survey, bg_path(arena, folder, *word)))
            return true;
    return false;
}

/* Turns on the switches that have benchmarks in their name. */
static const char *options_for(const bg_survey *survey)
{
    bg_arena *arena = survey->arena;
    const char *text = bg_format(arena, "%s\n%s", bg_survey_read(survey, "meson.options"),
                                 bg_survey_read(survey, "meson_options.txt"));
    bg_strings calls = bg_capture_all(arena, text, "^option *\\(" ARGUMENTS "\\)");
    bg_text options = {.arena = arena};
    BG_EACH(const char *, call, calls) {
        const char *name = bg_capture(arena, *call, "'([-A-Za-z0-9_]*)'");
        const char *value = strstr(*call, "'boolean'")   ? "true"
                            : strstr(*call, "'feature'") ? "enabled"
                                                         : NULL;
        if (name && value && strcasestr(name, "bench") &&
            !bg_matches(name, "disable|skip|^no|system"))
            bg_text_addf(&options, " -D%s=%s", name, value);
    }
    return bg_text_string(&options);
}

bg_guess bg_find_meson_benchmarks(const bg_survey *survey)
{
    bg_arena *arena = survey->arena;
    bg_guess guess = {.evidence = "meson.build"};
    if (!*bg_survey_read(survey, "meson.build"))
        return guess;
    bg_text targets = {.arena = arena};
    bg_strings scripts = bg_survey_find(survey, "meson.build", "executable *\\(");
    BG_EACH(const char *, script, scripts) {
        bg_strings calls = bg_capture_all(arena, bg_survey_read(survey, *script),
                                          "^[^#]*executable *\\(" ARGUMENTS "\\)");
        BG_EACH(const char *, call, calls) {
            const char *start = *call + strspn(*call, " \t\n");
            const char *name = *start == '\'' ? bg_capture(arena, start, "'([^']+)'") : NULL;
            if (!name || !bg_matches(start + strlen(name) + 2, "^" GAP ",") || strchr(name, '@') ||
                !has_gbench_source(survey, *script, *call))
                continue;
            const char *path = bg_path(arena, bg_survey_folder(survey, *script), name);
            bg_guess_add_gbench(&guess, arena, bg_path(arena, survey->build_folder, path));
            bg_text_addf(&targets, " %s",
                         bg_shell_word(arena, bg_format(arena, "./%s:executable", path)));
        }
    }
    const char *folder = survey->build_folder;
    guess.build = bg_format(arena,
                            "{ test -f %s/build.ninja || meson setup --buildtype=release%s %s; } "
                            "&& meson compile -C %s%s",
                            folder, options_for(survey), folder, folder, bg_text_string(&targets));
    return guess;
}
