/* Which of a CMake project's programs are benchmarks, and how to build those alone. */
#include <limits.h>
#include <string.h>

#include "detect/cmake_targets.h"
#include "detect/guess.h"
#include "util/file.h"

#define LIBRARY \
    "(^|::|/)(-l|lib|g|google[-_]?)?benchmark(\\.a)?$|^\\$\\{.*(benchmark|BENCHMARK).*LIB"
#define LIBRARY_WITH_MAIN "(^|::|/)(-l|lib|g)?benchmark_main(\\.a)?$"

#define CATCH2_BENCHMARK "(^|[^A-Za-z0-9_])[A-Z_]*BENCHMARK[A-Z0-9_]* *\\("
#define CATCH2_TEST "^[ \t]*[A-Z_]*(TEST_CASE[A-Z_]*|SCENARIO) *\\("

static bool has_catch2_benchmarks(const bg_survey *survey, const char *source)
{
    return bg_survey_matches(survey, source, CATCH2_BENCHMARK) &&
           bg_survey_matches(survey, source, CATCH2_TEST) && !bg_is_gbench_source(survey, source);
}

/* The tag by which each test with a benchmark says so; or else its file's, which -# gives it. */
static void add_catch2_tags(bg_strings *tags, const bg_survey *survey, const char *source)
{
    bg_arena *arena = survey->arena;
    const char *file = bg_path_name(source), *dot = strrchr(file, '.'), *tag = NULL;
    const char *of_file = bg_format(arena, "[#%.*s]", (int)(dot ? dot - file : INT_MAX), file);
    bg_strings lines = bg_split(arena, bg_survey_read(survey, source), '\n');
    BG_EACH(const char *, line, lines) {
        if (strchr(*line, '(') && bg_matches(*line, CATCH2_TEST))
            tag = NULL;
        if (!tag && strstr(*line, "]"))
            tag = bg_capture(arena, *line, "\"[^\"]*(\\[[!.]?([Bb]ench|[Pp]erf)[-A-Za-z_]*\\])");
        if (strstr(*line, "BENCHMARK") && bg_matches(*line, CATCH2_BENCHMARK))
            bg_strings_add_once(arena, tags, tag ? tag : of_file);
    }
}

static void add_catch2(bg_guess *guess, const bg_survey *survey, const bg_cmake_target *target,
                       const char *path)
{
    bg_arena *arena = survey->arena;
    bg_strings tags = {0};
    BG_EACH(const char *, source, target->sources)
        if (has_catch2_benchmarks(survey, *source))
            add_catch2_tags(&tags, survey, *source);
    const char *filter = bg_join(arena, tags, ",");
    const char *run =
        bg_format(arena, "%s %s%s -r xml", bg_shell_word(arena, path),
                  strstr(filter, "[#") ? "--filenames-as-tags " : "", bg_shell_word(arena, filter));
    bg_guess_add(guess, arena,
                 (bg_entry){.name = bg_path_name(path), .run = run, .format = "catch2"});
}

/* A program may link Google Benchmark only because all of the project's programs do. */
typedef enum { UNRELATED, LINKS_IT, USES_IT, USES_CATCH2 } relation;

static relation relation_of(const bg_survey *survey, bg_cmake_targets all,
                            const bg_cmake_target *program)
{
    bool has_own_main = false;
    BG_EACH(const char *, source, program->sources) {
        if (bg_is_gbench_source(survey, *source))
            return USES_IT;
        if (has_catch2_benchmarks(survey, *source))
            return USES_CATCH2;
        has_own_main = has_own_main ||
                       (bg_survey_matches(survey, *source, "int +main *\\(") &&
                        !bg_survey_matches(survey, *source, "benchmark::|benchmark/benchmark"));
    }
    if (has_own_main)
        return UNRELATED;

    relation found = UNRELATED;
    bg_strings reached = {0};
    BG_PUSH(survey->arena, &reached, program->name);
    for (size_t i = 0; i < reached.count; i++) {
        const bg_cmake_target *own = bg_cmake_find_target(all, reached.items[i]);
        if (i && bg_matches(reached.items[i], LIBRARY_WITH_MAIN))
            return USES_IT;
        if (!own && bg_matches(reached.items[i], LIBRARY))
            found = LINKS_IT;
        for (size_t j = 0; own && j < own->links.count; j++)
            bg_strings_add_once(survey->arena, &reached, own->links.items[j]);
    }
    return found;
}

static bg_guess guess_for(const bg_survey *survey, bg_cmake_targets all, relation wanted)
{
    bg_arena *arena = survey->arena;
    bg_guess guess = {.evidence = "CMakeLists.txt"};
    bg_strings options = {0}, names = {0};
    BG_EACH(const bg_cmake_target, target, all) {
        const char *path =
            bg_path_within(bg_path(arena, target->folder, target->file), survey->root);
        if (!target->is_program || !path || strchr(path, '$') || strchr(target->name, '$') ||
            relation_of(survey, all, target) != wanted)
            continue;
        if (wanted == USES_CATCH2)
            add_catch2(&guess, survey, target, path);
        else
            bg_guess_add_gbench(&guess, arena, path);
        BG_PUSH(arena, &names, bg_shell_word(arena, target->name));
        BG_EACH(const char *, option, target->options)
            bg_strings_add_once(
                arena, &options,
                bg_format(arena, " %s", bg_shell_word(arena, bg_format(arena, "-D%s", *option))));
    }
    guess.build = bg_format(arena,
                            "cmake -S . -B %s -DCMAKE_BUILD_TYPE=Release%s && "
                            "cmake --build %s -j \"$(nproc)\" --target %s",
                            survey->build_folder, bg_join(arena, options, ""), survey->build_folder,
                            bg_join(arena, names, " "));
    return guess;
}

bg_guess bg_find_cmake_benchmarks(const bg_survey *survey)
{
    bg_cmake_targets all = bg_cmake_read_targets(survey, survey->build_folder);
    bg_guess guess = guess_for(survey, all, USES_IT);
    if (!guess.entries.count)
        guess = guess_for(survey, all, USES_CATCH2);
    return guess.entries.count ? guess : guess_for(survey, all, LINKS_IT);
}
