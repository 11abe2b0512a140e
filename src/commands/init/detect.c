#include "commands/init/detect.h"

#include <string.h>

#include "commands/init/build_systems/build_systems.h"
#include "core/util/file.h"
#include "harness/common/detector.h"
#include "harness/table.h"

/* The commands below name the usual build folder. with_folder() replaces it with the survey's. */
#define CMAKE "cmake -S . -B build/bench -DCMAKE_BUILD_TYPE=Release && cmake --build build/bench"
#define MESON                                                                                      \
    "{ test -d build/bench || meson setup --buildtype=release build/bench; } && meson compile -C " \
    "build/bench"
#define MAKEFILES "GNUmakefile makefile Makefile"

/* Clues serve a project with no known harness. Make comes late, as it often wraps the others. */
static const struct clue {
    const char *files;   /* the names of the files to look for, separated by spaces */
    const char *pattern; /* a pattern that a line of the file must match, or NULL */
    const char *build;   /* the build command, or NULL to install a JavaScript package */
    bg_entry entry;
    const char *program_build; /* the build for a command of the user's, if `build` would not do */
} clues[] = {
    {"Cargo.toml",
     NULL,
     "cargo test --release --no-run",
     {"tests", "cargo test --release --quiet", .stand_in = "the tests"},
     "cargo build --release"},
    {"go.mod", NULL, "go build ./...",
     .entry = {"tests", "go test -count 1 ./...", .stand_in = "the tests"}},
    /* Without --verbose, Meson would hide that what it runs is a harness. */
    {"meson.build", "^[ \t]*benchmark\\(", MESON,
     .entry = {.name = "bench", .run = "meson test -C build/bench --benchmark --verbose"}},
    {"meson.build", NULL, MESON,
     .entry = {"tests", "meson test -C build/bench", .stand_in = "the tests"}},
    {"CMakeLists.txt", "^[ \t]*add_executable\\([ \t]*bench[ \t]", CMAKE,
     .entry = {.name = "bench", .run = "build/bench/bench"}},
    {"CMakeLists.txt", "^[ \t]*(enable_testing|include\\(CTest)", CMAKE,
     .entry = {"tests", "ctest --test-dir build/bench", .stand_in = "the tests"}},
    {"CMakeLists.txt", NULL, CMAKE,
     .entry = {"build", "cmake --build build/bench --clean-first", .stand_in = "the build"}},
    {MAKEFILES,
     "^bench *:.*\\.(c|cc|cpp|o)( |;|$)",
     "make bench",
     {.name = "bench", .run = "./bench"},
     "make && make bench"},
    {MAKEFILES, "^bench *:([^=]|$)", "make", .entry = {.name = "bench", .run = "make -s bench"}},
    {MAKEFILES, "^benchmark *:([^=]|$)", "make",
     .entry = {.name = "bench", .run = "make -s benchmark"}},
    {MAKEFILES, "^test *:([^=]|$)", "make",
     .entry = {"tests", "make -s test", .stand_in = "the tests"}},
    {MAKEFILES, NULL, "make", .entry = {"build", "make -s -B", .stand_in = "the build"}},
    {"package.json", "\"bench\" *:", NULL,
     .entry = {.name = "bench", .run = "npm run --silent bench"}},
    {"package.json", "\"benchmark\" *: *\"[^0-9^~*]", NULL,
     .entry = {.name = "bench", .run = "npm run --silent benchmark"}},
};

/* Returns the first clue that fits the project, or NULL. */
static const struct clue *find_clue(const char **evidence, const bg_survey *survey)
{
    for (const struct clue *clue = clues; clue < clues + BG_COUNT(clues); clue++) {
        bg_strings files = bg_split(survey->arena, clue->files, ' ');
        BG_EACH(const char *, file, files) {
            if (clue->pattern ? bg_survey_matches(survey, *file, clue->pattern)
                              : bg_exists(bg_path(survey->arena, survey->root, *file))) {
                *evidence = *file;
                return clue;
            }
        }
    }
    return NULL;
}

static const char *with_folder(const bg_survey *survey, const char *command)
{
    return bg_replace(survey->arena, command, BG_USUAL_BUILD_FOLDER, survey->build_folder);
}

static const char *build_for(const struct clue *clue, const bg_survey *survey)
{
    return clue->build ? with_folder(survey, clue->build) : bg_node_install(survey);
}

static bool is_at_root(bg_guess guess)
{
    return guess.entries.count && !strchr(guess.evidence, '/');
}

/* A harness at the root outranks one further down, such as that of a language binding. */
static bg_guess better_of(bg_guess best, bg_guess next)
{
    return is_at_root(next) || (next.entries.count && !best.entries.count) ? next : best;
}

static bg_guess find_cpp_benchmarks(const bg_survey *survey)
{
    bg_guess best = bg_find_cmake_benchmarks(survey);
    if (!is_at_root(best))
        best = better_of(best, bg_find_meson_benchmarks(survey));
    return is_at_root(best) ? best : better_of(best, bg_find_make_benchmarks(survey));
}

/* A build system finds all of its harnesses at once, so it is asked at the first in the table. */
static bg_guess find_harness(const bg_survey *survey)
{
    bg_guess best = {0};
    bool asked_cargo = false, asked_cpp = false;
    BG_EACH_HARNESS(each) {
        const bg_detector *detector = each->detector;
        if (!detector || is_at_root(best))
            continue;
        bg_guess guess = {0};
        if (detector->find) {
            guess = detector->find(survey);
            BG_EACH(bg_entry, entry, guess.entries)
                entry->format = each->name;
        } else if (detector->cargo.crates && !asked_cargo) {
            guess = bg_find_cargo_benchmarks(survey);
            asked_cargo = true;
        } else if (detector->cpp.has_benchmarks && !asked_cpp) {
            guess = find_cpp_benchmarks(survey);
            asked_cpp = true;
        }
        best = better_of(best, guess);
    }
    return best;
}

bg_guess bg_detect_project(const bg_survey *survey)
{
    bg_guess guess = find_harness(survey);
    if (guess.entries.count)
        return guess;
    const struct clue *clue = find_clue(&guess.evidence, survey);
    if (clue) {
        guess.build = build_for(clue, survey);
        bg_entry entry = clue->entry;
        entry.run = with_folder(survey, entry.run);
        bg_guess_add(&guess, survey->arena, entry);
    }
    return guess;
}

static const char *program_of(bg_arena *arena, const bg_entry *entry)
{
    const char *word = bg_copy_bytes(arena, entry->run, strcspn(entry->run, " "));
    return strchr(word, '/') ? bg_path_tidy(arena, bg_path(arena, entry->dir, word)) : NULL;
}

/* The user's own CMake or Meson build is left alone, so a program in it is run from the suite's. */
static void leave_users_build(bg_entry *entry, const bg_survey *survey)
{
    bg_arena *arena = survey->arena;
    const char *program = entry->dir ? NULL : program_of(arena, entry);
    for (const char *end = program ? strchr(program, '/') : NULL; end; end = strchr(end + 1, '/')) {
        const char *folder =
            bg_format(arena, "%s/%.*s", survey->root, (int)(end - program), program);
        if (end > program && (bg_exists(bg_path(arena, folder, "CMakeCache.txt")) ||
                              bg_exists(bg_path(arena, folder, "meson-private")))) {
            entry->run = bg_format(arena, "%s%s%s", survey->build_folder, end,
                                   entry->run + strcspn(entry->run, " "));
            return;
        }
    }
}

bg_guess bg_detect_build(bg_survey *survey, bg_entry entry)
{
    bg_guess guess = {0};
    /* A command may ask for the usual folder by name. */
    if (strstr(entry.run, BG_USUAL_BUILD_FOLDER "/") &&
        !bg_exists(bg_path(survey->arena, survey->root, BG_USUAL_BUILD_FOLDER)))
        survey->build_folder = BG_USUAL_BUILD_FOLDER;
    const struct clue *clue = find_clue(&guess.evidence, survey);
    if (clue)
        guess.build = clue->program_build ? clue->program_build : build_for(clue, survey);
    if (guess.build && strstr(guess.build, survey->build_folder))
        leave_users_build(&entry, survey);

    /* A plain build often leaves the benchmarks out. A script is not worth configuring for. */
    const char *program = program_of(survey->arena, &entry);
    bool is_compiled = program && !bg_after(bg_survey_read(survey, program), "#!");
    bg_guess harness = is_compiled ? find_harness(survey) : (bg_guess){0};
    BG_EACH(const bg_entry, known, harness.entries)
        if (bg_equal(program_of(survey->arena, known), program))
            guess = (bg_guess){.evidence = harness.evidence, .build = harness.build};
    bg_guess_add(&guess, survey->arena, entry);
    return guess;
}
