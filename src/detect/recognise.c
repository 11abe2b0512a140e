#include "detect/recognise.h"

#include <string.h>
#include <unistd.h>

#include "import/import.h"
#include "library/protocol.h"
#include "util/file.h"

#define IMPORTS(package) "(from|require\\(|import\\(?) *['\"](npm:)?" package "['\"]"

/* Harnesses that only their output can show to be readable, if they have a `format` at all. */
static const struct suspect {
    const char *name, *format;
    const char *in_command, *in_script, *in_output; /* patterns, or NULL */
} suspects[] = {
    {"tinybench", "tinybench", NULL, IMPORTS("tinybench"), "Task [Nn]ame.*ops/s"},
    {"benchmark", "benchmarkjs", NULL, IMPORTS("benchmark"), "ops/sec,? +(\u00B1|\\+/-)"},
    {"mitata", "mitata", NULL, IMPORTS("mitata"), NULL},
    {"Catch2", "catch2", "--benchmark-samples|\\[!benchmark\\]", NULL, "^benchmark name +samples"},
    {"nanobench", "nanobench", NULL, NULL, "\\| +[mnu]?s/[a-z]+ \\| +[a-z]+/s \\| +err%"},
    {"pyperf", "pyperf", " -m +pyperf|pyperformance +run", "pyperf\\.Runner", NULL},
    {"benchmark-ips", "benchmark-ips", NULL, "benchmark/ips", "^Warming up -----"},
    {"benny", NULL, NULL, IMPORTS("benny"), "ops/s, +\u00B1"},
    {"deno bench", NULL, "deno +bench", NULL, "time/iter \\(avg\\)"},
    {"timeit", NULL, " -m +timeit", NULL, "loops?, best of [0-9]+:"},
    {"BenchmarkDotNet", NULL, NULL, NULL, "^(// )?BenchmarkDotNet[ =]v"},
    {"asv on commits of its own choosing", NULL, "(^| )asv +(run|continuous)", NULL, NULL},
    {"vitest behind another command", NULL, "vitest +(run +)?bench", NULL,
     "name +hz +min +max +mean"},
    {"JMH behind another command", NULL, "gradlew? .*jmh( |$)", NULL, "^# JMH version"},
    {"hyperfine behind another command", NULL, NULL, NULL, "Time \\(mean \u00B1 \u03C3\\)"},
    {"k6 behind another command", NULL, NULL, NULL, "iteration_duration\\.\\.\\."},
    {"oha behind another command", NULL, NULL, NULL, "^Response time histogram:"},
};

enum { LARGEST_PROGRAM = 1 << 29 };

typedef struct {
    bg_strings words; /* without their quotes */
    bool extensible;  /* an option added at the end would reach the harness */
} command;

static command split(bg_arena *arena, const char *line)
{
    command out = {.extensible = true};
    bg_text word = {.arena = arena};
    for (char quote = 0;; line++) {
        if (*line && (*line == quote || (!quote && strchr("'\"", *line)))) {
            quote = (char)(quote ? 0 : *line);
        } else if (*line && (quote || !strchr(" \t\n|&;<>()#", *line))) {
            bg_text_add_bytes(&word, line, 1);
        } else {
            out.extensible = out.extensible && strchr(" \t", *line);
            if (word.size)
                BG_PUSH(arena, &out.words, word.data);
            word = (bg_text){.arena = arena};
        }
        if (!*line)
            return out;
    }
}

/*
 * The value of --option=VALUE or --option VALUE; "" where there is none; NULL without the option.
 */
static const char *option_in(command line, const char *option)
{
    for (size_t i = 0; i < line.words.count; i++) {
        const char *rest = bg_after(line.words.items[i], option);
        if (rest && *rest == '=')
            return rest + 1;
        if (rest && !*rest)
            return i + 1 < line.words.count ? line.words.items[i + 1] : "";
    }
    return NULL;
}

static void extend(bg_entry *entry, bg_arena *arena, const char *options)
{
    entry->run = bg_format(arena, "%s%s", entry->run, options);
}

/* For a harness that writes to the file named by `option`, which it gets if it lacks it. */
static void read_from_file(bg_entry *entry, const bg_survey *survey, command line,
                           const char *format, const char *option)
{
    bg_arena *arena = survey->arena;
    const char *file = option_in(line, option);
    if (!file && !line.extensible)
        return;
    if (!file)
        extend(entry, arena, bg_format(arena, " %s %s", option, file = survey->results_file));
    entry->format = format;
    if (!bg_equal(file, "-") && !bg_equal(file, "/dev/stdout"))
        entry->output = bg_path_tidy(arena, bg_path(arena, entry->dir, file));
}

static void read_as_gbench(bg_entry *entry, bg_arena *arena, command line)
{
    entry->format = "gbench";
    if (line.extensible && !option_in(line, "--benchmark_format"))
        extend(entry, arena, " --benchmark_format=json");
    if (line.extensible && !option_in(line, "--benchmark_min_time"))
        extend(entry, arena, " --benchmark_min_time=0.05");
}

static void read_as_pytest(bg_entry *entry, const bg_survey *survey, command line)
{
    bg_arena *arena = survey->arena;
    const char *corrections = bg_pytest_corrections(survey);
    line.extensible = line.extensible && bg_matches(entry->run, "py\\.?test( |$)");
    if (line.extensible)
        extend(entry, arena, corrections);
    read_from_file(entry, survey, line, "pytest-benchmark", "--benchmark-json");
    if (!entry->format) { /* behind make or a script, pytest still reads this variable */
        BG_PUSH(arena, &entry->env,
                bg_format(arena, "PYTEST_ADDOPTS=--benchmark-json \"${BENCHGATE_ROOT}/%s\"%s",
                          survey->results_file, corrections));
        entry->format = "pytest-benchmark";
        entry->output = survey->results_file;
    }
    bg_add_python_path(entry, survey);
}

static void read_as_cargo(bg_guess *guess, bg_entry *entry, const bg_survey *survey, command line)
{
    bg_guess found = bg_find_cargo_benchmarks(survey);
    if (!found.entries.count)
        return;
    bool bencher = bg_equal(option_in(line, "--output-format"), "bencher");
    bool elsewhere =
        !line.extensible || option_in(line, "--target-dir") || option_in(line, "--manifest-path");
    entry->format = bencher ? "libtest" : found.entries.items->format;
    entry->output = bencher || elsewhere ? NULL : found.entries.items->output;
    found.entries = guess->entries;
    if (line.extensible && !entry->dir) { /* with the same features and targets */
        const char *rest = strstr(entry->run, " -- ");
        size_t size = rest ? (size_t)(rest - entry->run) : strlen(entry->run);
        found.build = bg_format(survey->arena, "%.*s --no-run", (int)size, entry->run);
    }
    *guess = found;
}

static void read_as_jmh(bg_entry *entry, const bg_survey *survey, command line)
{
    bg_arena *arena = survey->arena;
    if (line.extensible && !option_in(line, "-foe"))
        extend(entry, arena, " -foe true");
    if (line.extensible && !option_in(line, "-rf"))
        extend(entry, arena, " -rf json");
    read_from_file(entry, survey, line, "jmh", "-rff");
}

/* A package's script passes further options on to its last command. */
static void read_as_vitest(bg_entry *entry, const bg_survey *here, command line, const char *behind)
{
    bg_arena *arena = here->arena;
    const char *file = option_in(line, "--outputJson");
    file = file ? file : option_in(line, "--outputFile");
    bool is_script = bg_matches(entry->run, "^(npm|pnpm|yarn|bun) ") &&
                     bg_matches(behind, "vitest +bench[^&|;<>]*$");
    if (!file && !line.extensible && !(is_script && split(arena, entry->run).extensible))
        return;
    if (!file && is_script && bg_after(entry->run, "npm ") && !strstr(entry->run, " -- "))
        extend(entry, arena, " --");
    if (!file)
        extend(entry, arena, bg_vitest_options(here));
    entry->format = "vitest";
    entry->output =
        bg_path_tidy(arena, bg_path(arena, entry->dir, file ? file : here->results_file));
}

/* Without --python=same, asv builds a commit of its own, and both arms would measure that one. */
static void read_as_asv(bg_guess *guess, bg_entry *entry, const bg_survey *survey, command line)
{
    const char *text = bg_join(survey->arena, line.words, " ");
    if (!bg_matches(text, "--python[ =]same|(-E ?|--environment[ =])existing")) {
        if (!line.extensible || bg_matches(text, "--python|--environment| -E|\\.\\.|\\^!|HEAD"))
            return;
        extend(entry, survey->arena, " --python=same");
    }
    guess->build = bg_prepare_asv(entry, survey);
    guess->evidence = "the command";
}

static void read_as_oha(bg_entry *entry, bg_arena *arena, command line)
{
    bool is_json = option_in(line, "-j") || option_in(line, "--json") ||
                   bg_equal(option_in(line, "--output-format"), "json");
    if (!is_json && (!line.extensible || option_in(line, "--output-format")))
        return;
    if (line.extensible && !option_in(line, "--no-tui"))
        extend(entry, arena, " --no-tui");
    if (!is_json)
        extend(entry, arena, " --output-format json");
    entry->format = "oha";
}

/* The commands that `make TARGET` or `npm run SCRIPT` stands for, or "". */
static const char *commands_behind(const bg_survey *here, command line)
{
    bg_arena *arena = here->arena;
    bg_text behind = {.arena = arena};
    bool make = bg_strings_have(line.words, "make"), npm = false;
    BG_EACH(const char *, word, line.words) {
        const char *pattern = bg_format(arena, "\"%s\" *: *\"(([^\"\\\\]|\\\\.)*)\"", *word);
        const char *script =
            npm ? bg_capture(arena, bg_survey_read(here, "package.json"), pattern) : NULL;
        bg_text_add(&behind, script ? script : make ? bg_make_recipe(here, *word) : "");
        npm = npm || bg_matches(*word, "^(npm|pnpm|yarn|bun)$");
    }
    return bg_text_string(&behind);
}

static const struct suspect *suspect_in_words(const bg_survey *here, command line, const char *text)
{
    /* A package's script may reach its harness through any number of imports. */
    bool is_script = bg_matches(text, "^(npm|pnpm|yarn|bun) (run )?(-[^ ]+ )*bench");
    const struct suspect *dependency = NULL;
    for (const struct suspect *each = suspects; each < suspects + BG_COUNT(suspects); each++) {
        if (each->in_command && bg_matches(text, each->in_command))
            return each;
        BG_EACH(const char *, word, line.words)
            if (each->in_script && bg_matches(*word, "\\.([cm]?[jt]s|py|rb)$") &&
                bg_survey_matches(here, *word, each->in_script))
                return each;
        if (is_script && !dependency && each->in_script &&
            bg_survey_matches(here, "package.json",
                              bg_format(here->arena, "\"%s\" *: *\"[0-9^~*]", each->name)))
            dependency = each;
    }
    return dependency;
}

static void suspect(bg_guess *guess, const struct suspect *harness)
{
    if (harness && !guess->unreadable) {
        guess->unreadable = harness->name;
        guess->likely_format = harness->format;
    }
}

void bg_recognise_words(bg_guess *guess, bg_entry *entry, const bg_survey *survey)
{
    bg_arena *arena = survey->arena;
    bg_survey here = {.arena = arena,
                      .results_file = survey->results_file,
                      .root = bg_path(arena, survey->root, entry->dir ? entry->dir : ".")};
    const char *behind = commands_behind(&here, split(arena, entry->run));
    command line =
        split(arena, *behind ? bg_format(arena, "%s\n%s", entry->run, behind) : entry->run);
    const char *text = bg_join(arena, line.words, " ");

    if (bg_matches(text, "(^|[ /])hyperfine "))
        read_from_file(entry, survey, line, "hyperfine", "--export-json");
    else if (bg_matches(text, "(^|[ /])go test( .*)? --?bench[ =]| --?test\\.bench[ =]"))
        entry->format = "go";
    else if (bg_matches(text, "(^|[ /])cargo( \\+[^ ]+)? bench( |$)") &&
             !option_in(line, "--no-run"))
        read_as_cargo(guess, entry, survey, line);
    else if (bg_matches(text, " --benchmark_[a-z]"))
        read_as_gbench(entry, arena, line);
    else if (bg_matches(text, "py\\.?test .*--benchmark-") &&
             !bg_matches(text, "--benchmark-(skip|disable)( |$)"))
        read_as_pytest(entry, survey, line);
    else if (bg_matches(text, "java .*(benchmarks|jmh)\\.jar|org\\.openjdk\\.jmh\\.Main"))
        read_as_jmh(entry, survey, line);
    else if (bg_matches(text, "(^|[ /])vitest (run )?bench( |$)"))
        read_as_vitest(entry, &here, line, behind);
    else if (bg_matches(text, "(^|[ /])asv run( |$)"))
        read_as_asv(guess, entry, survey, line);
    else if (bg_matches(text, "(^|[ /])k6 run "))
        read_from_file(entry, survey, line, "k6", "--summary-export");
    else if (bg_matches(text, "(^|[ /])oha "))
        read_as_oha(entry, arena, line);
    if (!entry->format)
        suspect(guess, suspect_in_words(&here, line, text));
}

static bool holds(bg_bytes file, const char *string)
{
    return memmem(file.data, file.size, string, strlen(string)) != NULL;
}

void bg_recognise_program(bg_entry *entry, const bg_survey *survey)
{
    bg_arena *arena = survey->arena;
    command line = split(arena, entry->run);
    if (!line.words.count || !strchr(line.words.items[0], '/'))
        return;
    const char *path =
        bg_path(arena, survey->root, bg_path(arena, entry->dir, line.words.items[0]));
    bg_arena *scratch = bg_arena_child(arena);
    bg_bytes file;
    bg_error absent;
    if (access(path, X_OK) == 0 &&
        bg_file_read(&file, scratch, path, LARGEST_PROGRAM, &absent) == 0 &&
        bg_after(file.data, "\177ELF")) {
        if (holds(file, BG_ORDER_NAME_VARIABLE) || holds(file, "libbenchgate.so"))
            entry->format = "benchgate";
        else if (holds(file, "benchmark_list_tests") || holds(file, "libbenchmark"))
            read_as_gbench(entry, arena, line);
    }
    bg_arena_free(scratch);
}

/* Importing detects the format but does not name it, so each is then tried by name. */
static const char *format_of(bg_arena *arena, bg_bytes printed)
{
    bg_strings names = bg_format_names(arena);
    bg_run run;
    bg_error other;
    if (bg_import_text(&run, arena, printed, NULL, "", &other) == 0)
        BG_EACH(const char *, name, names)
            if (bg_import_text(&run, arena, printed, *name, "", &other) == 0)
                return *name;
    return NULL;
}

void bg_recognise_output(bg_guess *guess, bg_entry *entry, const bg_survey *survey,
                         bg_bytes printed, const char *tail)
{
    bg_arena *arena = survey->arena;
    const char *text = bg_format(arena, "%s\n%s", printed.data, tail ? tail : "");
    command line = split(arena, entry->run);
    entry->format = format_of(arena, printed);
    if (!entry->format && bg_matches(text, "Name \\(time in [a-z]+\\) +(Min|Mean|Median)"))
        read_as_pytest(entry, survey, line);
    else if (!entry->format && bg_matches(text, "^# JMH version") && bg_after(entry->run, "java "))
        read_as_jmh(entry, survey, line);
    if (entry->format)
        guess->unreadable = NULL;
    for (size_t i = 0; i < BG_COUNT(suspects) && !entry->format; i++)
        if (suspects[i].in_output && bg_matches(text, suspects[i].in_output))
            suspect(guess, &suspects[i]);
}
