/* JMH as its Maven archetype sets it up: a module that is shaded into one runnable jar. */
#include "core/util/file.h"
#include "harness/common/detector.h"

static bg_guess find(const bg_survey *survey)
{
    bg_arena *arena = survey->arena;
    bg_guess guess = {.evidence = "pom.xml", .build = "mvn -q -DskipTests package"};
    if (!*bg_survey_read(survey, "pom.xml"))
        return guess;
    bg_strings modules = bg_survey_find(survey, "pom.xml", "org\\.openjdk\\.jmh\\.Main");
    BG_EACH(const char *, module, modules) {
        const char *text = bg_survey_read(survey, *module);
        const char *name = bg_capture(arena, text, "<finalName>([^<$]+)<");
        name = name ? name : bg_capture(arena, text, "<uberjar\\.name>([^<$]+)<");
        if (!name)
            continue;
        const char *jar = bg_path(arena, bg_survey_folder(survey, *module),
                                  bg_format(arena, "target/%s.jar", name));
        const char *run = bg_format(arena,
                                    "java -jar %s -f 1 -wi 3 -w 200ms -i 3 -r 200ms -foe true "
                                    "-rf json -rff %s",
                                    bg_shell_word(arena, jar), survey->results_file);
        bg_guess_add(&guess, arena,
                     (bg_entry){.name = "jmh", .run = run, .output = survey->results_file});
    }
    return guess;
}

static bool adapt(bg_sighting *seen)
{
    bg_ensure_option(seen, "-foe true");
    bg_ensure_option(seen, "-rf json");
    return bg_read_from_file(seen, "-rff");
}

const bg_detector bg_jmh_detector = {
    .find = find,
    .in_output = "^# JMH version",
    .printed_by = "^java ",
    .command = "java .*(benchmarks|jmh)\\.jar|org\\.openjdk\\.jmh\\.Main",
    .adapt = adapt,
    .traces = {"JMH behind another command", .in_command = "gradlew? .*jmh( |$)",
               .in_output = "^# JMH version"},
};
