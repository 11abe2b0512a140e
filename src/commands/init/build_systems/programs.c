#include "commands/init/build_systems/programs.h"

#include <string.h>

#include "core/util/file.h"
#include "harness/common/detector.h"
#include "harness/table.h"

static const bg_cpp_signs *signs_of(const bg_harness *harness)
{
    return harness->detector && harness->detector->cpp.has_benchmarks ? &harness->detector->cpp
                                                                      : NULL;
}

/* Returns the first harness for which a source file has benchmarks, or NULL. */
static const bg_harness *harness_of(const bg_survey *survey, const char *source)
{
    BG_EACH_HARNESS(each)
        if (signs_of(each) && signs_of(each)->has_benchmarks(survey, source))
            return each;
    return NULL;
}

const char *bg_find_benchmark_source(const bg_survey *survey)
{
    BG_EACH(const char *, file, survey->files) {
        if (!bg_matches(*file, "\\.(cc|cpp|cxx|c\\+\\+|C|cu|h|hh|hpp|hxx)$"))
            continue;
        BG_EACH_HARNESS(each) {
            const bg_cpp_signs *signs = signs_of(each);
            if (signs && (signs->has_benchmarks(survey, *file) ||
                          (signs->header && bg_survey_matches(survey, *file, signs->header))))
                return *file;
        }
    }
    return NULL;
}

/* Merely linking a harness is a weak sign, because some projects link it into every program. */
typedef enum { USES_IT, LINKS_IT, NO_SIGN } sign;

static sign sign_of(const bg_survey *survey, const bg_executable *program,
                    const bg_harness *harness)
{
    const bg_cpp_signs *signs = signs_of(harness);
    bool has_own_main = false;
    BG_EACH(const char *, source, program->sources) {
        const bg_harness *used = harness_of(survey, *source);
        if (used)
            return used == harness ? USES_IT : NO_SIGN;
        has_own_main = has_own_main ||
                       (signs->linked_as && bg_survey_matches(survey, *source, "int +main *\\(") &&
                        !bg_survey_matches(survey, *source, signs->mention));
    }
    if (has_own_main || !signs->linked_as)
        return NO_SIGN;
    const char *libraries = bg_join(survey->arena, program->libraries, "\n");
    if (bg_matches(libraries, signs->linked_with_main_as))
        return USES_IT;
    return bg_matches(libraries, signs->linked_as) ? LINKS_IT : NO_SIGN;
}

bg_executables bg_select_benchmarks(const bg_survey *survey, bg_executables all)
{
    bg_executables found = {0};
    for (sign wanted = USES_IT; wanted < NO_SIGN; wanted++) {
        BG_EACH_HARNESS(each) {
            if (found.count || !signs_of(each))
                continue;
            BG_EACH(bg_executable, program, all) {
                program->harness = each;
                if (sign_of(survey, program, each) == wanted)
                    BG_PUSH(survey->arena, &found, *program);
            }
        }
    }
    return found;
}

void bg_guess_add_executable(bg_guess *guess, const bg_survey *survey, const bg_executable *program)
{
    bg_arena *arena = survey->arena;
    const bg_cpp_signs *signs = &program->harness->detector->cpp;
    bg_strings sources = {0};
    BG_EACH(const char *, source, program->sources)
        if (harness_of(survey, *source) == program->harness)
            BG_PUSH(arena, &sources, *source);
    const char *path = bg_path(arena, strchr(program->path, '/') ? "" : ".", program->path);
    const char *run =
        bg_format(arena, "%s%s", bg_shell_word(arena, path), signs->options(survey, sources));
    bg_guess_add(
        guess, arena,
        (bg_entry){.name = bg_path_name(path), .run = run, .format = program->harness->name});
}
