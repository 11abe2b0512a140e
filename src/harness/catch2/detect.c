/* Recognises Catch2's benchmarks. */
#include <limits.h>
#include <string.h>

#include "core/util/file.h"
#include "harness/common/detector.h"

#define A_BENCHMARK "(^|[^A-Za-z0-9_])[A-Z_]*BENCHMARK[A-Z0-9_]* *\\("
#define A_TEST "^[ \t]*[A-Z_]*(TEST_CASE[A-Z_]*|SCENARIO) *\\("

static bool has_benchmarks(const bg_survey *survey, const char *source)
{
    return bg_survey_matches(survey, source, A_BENCHMARK) &&
           bg_survey_matches(survey, source, A_TEST);
}

/*
 * Adds a tag for each test that has a benchmark. That is the test's own tag, such as [!benchmark],
 * or else the tag that --filenames-as-tags gives to its file.
 */
static void add_tags(bg_strings *tags, const bg_survey *survey, const char *source)
{
    bg_arena *arena = survey->arena;
    const char *file = bg_path_name(source), *dot = strrchr(file, '.'), *tag = NULL;
    const char *file_tag = bg_format(arena, "[#%.*s]", (int)(dot ? dot - file : INT_MAX), file);
    bg_strings lines = bg_split(arena, bg_survey_read(survey, source), '\n');
    BG_EACH(const char *, line, lines) {
        if (strchr(*line, '(') && bg_matches(*line, A_TEST))
            tag = NULL;
        if (!tag && strstr(*line, "]"))
            tag = bg_capture(arena, *line, "\"[^\"]*(\\[[!.]?([Bb]ench|[Pp]erf)[-A-Za-z_]*\\])");
        if (strstr(*line, "BENCHMARK") && bg_matches(*line, A_BENCHMARK))
            bg_strings_add_once(arena, tags, tag ? tag : file_tag);
    }
}

static const char *options(const bg_survey *survey, bg_strings sources)
{
    bg_strings tags = {0};
    BG_EACH(const char *, source, sources)
        add_tags(&tags, survey, *source);
    const char *filter = bg_join(survey->arena, tags, ",");
    return bg_format(survey->arena, "%s %s -r xml",
                     strstr(filter, "[#") ? " --filenames-as-tags" : "",
                     bg_shell_word(survey->arena, filter));
}

const bg_detector bg_catch2_detector = {
    .cpp = {.has_benchmarks = has_benchmarks, .options = options},
    .traces = {"Catch2", .in_command = "--benchmark-samples|\\[!benchmark\\]",
               .in_output = "^benchmark name +samples", .may_be_readable = true},
};
