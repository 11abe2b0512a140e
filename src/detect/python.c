/* pytest-benchmark and asv: where their benchmarks are, and what would get in their way. */
#include <string.h>

#include "detect/guess.h"
#include "util/file.h"

#define TAKES_FIXTURE "def [A-Za-z0-9_]+\\((([^)]|\n)*[ ,\n])?(aio_)?benchmark *[,:)\n]"
#define CALLS_FIXTURE "benchmark(\\(|\\.pedantic|\\.weave)|@benchmark"

/* The setting's lines, without comments. They go on for as long as they are indented. */
static void add_addopts(bg_text *out, const char *settings)
{
    bg_strings lines = bg_split(out->arena, settings, '\n');
    bool within = false;
    BG_EACH(const char *, line, lines) {
        bool goes_on = within && strchr(" \t-\"'#", **line);
        within = goes_on || bg_matches(*line, "^[ \t]*addopts[ \t]*[=:]");
        if (within)
            bg_text_addf(out, " %.*s ", (int)strcspn(*line, "#;"), *line);
    }
}

const char *bg_pytest_corrections(const bg_survey *survey)
{
    static const char *const files[] = {"pytest.toml", ".pytest.toml",   "pytest.ini",
                                        ".pytest.ini", "pyproject.toml", "tox.ini",
                                        "setup.cfg"};
    static const struct {
        const char *pattern, *correction;
    } faults[] = {
        {"--benchmark-disable[^-]", " --benchmark-enable"},
        {"--cov[^a-z]", " --no-cov"}, /* tracing would be most of what is timed */
        {"[ \t\"'=]-n[ \t\"'=0-9al]|--numprocesses|--dist", " -n 0"}, /* xdist turns timing off */
        {"not +\\(?[a-z_]*(bench|perf)", " -m ''"},
    };
    bg_text addopts = {.arena = survey->arena}, corrections = {.arena = survey->arena};
    for (size_t i = 0; i < BG_COUNT(files); i++)
        add_addopts(&addopts, bg_survey_read(survey, files[i]));
    for (size_t i = 0; i < BG_COUNT(faults); i++)
        if (bg_matches(bg_text_string(&addopts), faults[i].pattern))
            bg_text_add(&corrections, faults[i].correction);
    return bg_text_string(&corrections);
}

static bool has_src_layout(const bg_survey *survey)
{
    bool has_code = false;
    BG_EACH(const char *, path, survey->files)
        has_code = has_code || (bg_after(*path, "src/") && bg_ends_with(*path, ".py"));
    return has_code && !bg_strings_have(survey->files, "src/__init__.py");
}

void bg_add_python_path(bg_entry *entry, const bg_survey *survey)
{
    if (has_src_layout(survey))
        BG_PUSH(survey->arena, &entry->env,
                entry->dir ? "PYTHONPATH=${BENCHGATE_ROOT}/src" : "PYTHONPATH=src");
}

static const char *names_dependency(const bg_survey *survey)
{
    BG_EACH(const char *, path, survey->files)
        if ((strstr(*path, "requirements") || !strchr(*path, '/')) &&
            bg_matches(*path, "requirements.*\\.(txt|in)$|^(pyproject\\.toml|setup\\.(py|cfg)|"
                              "tox\\.ini|noxfile\\.py|Pipfile|environment.*\\.ya?ml)$") &&
            bg_survey_matches(survey, *path, "pytest[-_]benchmark"))
            return *path;
    return NULL;
}

static bg_strings find_tests(const bg_survey *survey)
{
    bg_strings callers = bg_survey_find(survey, "*.py", CALLS_FIXTURE), tests = {0};
    BG_EACH(const char *, path, callers)
        if (!bg_equal(bg_path_name(*path), "conftest.py") &&
            bg_survey_matches(survey, *path, "def test") &&
            bg_survey_matches(survey, *path, TAKES_FIXTURE))
            BG_PUSH(survey->arena, &tests, *path);
    return tests;
}

/*
 * Their folders, so that pytest neither collects every other test nor stops at `testpaths`. A file
 * is named where pytest would not pick it by its name.
 */
static const char *places_of(const bg_survey *survey, bg_strings tests)
{
    bg_arena *arena = survey->arena;
    bg_strings places = {0};
    BG_EACH(const char *, path, tests) {
        bool usual = bg_matches(bg_path_name(*path), "^test_|_test\\.py$");
        const char *folder = bg_survey_folder(survey, *path);
        bool covered = false;
        BG_EACH(const char *, place, places)
            covered = covered || (usual && bg_path_within(*path, *place));
        if (!covered)
            BG_PUSH(arena, &places, usual && *folder ? folder : *path);
    }
    bg_text words = {.arena = arena};
    BG_EACH(const char *, place, places)
        bg_text_addf(&words, " %s", bg_shell_word(arena, *place));
    return bg_text_string(&words);
}

bg_guess bg_find_pytest_benchmarks(const bg_survey *survey)
{
    bg_strings tests = find_tests(survey);
    bg_guess guess = {.evidence = names_dependency(survey)};
    if (!guess.evidence && !tests.count)
        return guess;
    guess.evidence = guess.evidence ? guess.evidence : tests.items[0];
    bg_entry entry = {
        .name = "pytest",
        .run = bg_format(
            survey->arena, "python3 -m pytest%s --benchmark-only%s --benchmark-json %s",
            places_of(survey, tests), bg_pytest_corrections(survey), survey->results_file),
        .format = "pytest-benchmark",
        .output = survey->results_file,
    };
    bg_add_python_path(&entry, survey);
    bg_guess_add(&guess, survey->arena, entry);
    return guess;
}

/* Which of the two paths asv obeys depends on its version. It runs benchmarks in another folder. */
const char *bg_prepare_asv(bg_entry *entry, const bg_survey *survey)
{
    bg_arena *arena = survey->arena;
    const char *code = has_src_layout(survey) ? "${BENCHGATE_ROOT}/src" : "${BENCHGATE_ROOT}";
    entry->format = "asv";
    BG_PUSH(arena, &entry->env, bg_format(arena, "PYTHONPATH=%s", code));
    BG_PUSH(arena, &entry->env, bg_format(arena, "ASV_PYTHONPATH=%s", code));
    BG_PUSH(arena, &entry->env, "COLUMNS=400");
    bool has_extensions = bg_survey_matches(survey, "setup.py", "ext_modules");
    return bg_format(arena, "%s{ test -f ~/.asv-machine.json || asv machine --yes; }",
                     has_extensions ? "python3 setup.py build_ext --inplace && " : "");
}

bg_guess bg_find_asv_benchmarks(const bg_survey *survey)
{
    bg_strings files = bg_survey_find(survey, "asv.conf.json*", "\"project\"");
    bg_guess guess = {0};
    BG_EACH(const char *, path, files)
        if (!guess.evidence || strlen(*path) < strlen(guess.evidence))
            guess.evidence = *path;
    if (!guess.evidence)
        return guess;
    bg_entry entry = {.name = "asv", .run = "asv run --python=same"};
    if (strchr(guess.evidence, '/'))
        entry.dir = bg_survey_folder(survey, guess.evidence);
    guess.build = bg_prepare_asv(&entry, survey);
    bg_guess_add(&guess, survey->arena, entry);
    return guess;
}
