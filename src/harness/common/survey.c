#include "harness/common/survey.h"

#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

#include "core/util/file.h"

/* These limits let `init` end even if it is run in a home folder. */
enum { MOST_FILES = 100000, LARGEST_FILE = 4 << 20 };

bool bg_is_foreign_folder(bg_arena *arena, const char *path)
{
    static const char *const names[] = {
        "vendor",   "testdata", "node_modules", "third_party", "third-party",   "thirdparty",
        "3rdparty", "_deps",    "subprojects",  "__pycache__", "site-packages",
    };
    static const char *const marks[] = {
        ".git",
        "CMakeCache.txt",
        "meson-private",
        "pyvenv.cfg",
        "conda-meta",
        "CACHEDIR.TAG",
        "include/benchmark/benchmark.h",
    };
    for (size_t i = 0; i < BG_COUNT(names); i++)
        if (bg_equal(bg_path_name(path), names[i]))
            return true;
    for (size_t i = 0; i < BG_COUNT(marks); i++)
        if (bg_exists(bg_path(arena, path, marks[i])))
            return true;
    return false;
}

/* Returns the first of STEM, STEM-2 and so on that is free in the root and the current folder. */
static const char *unused_name(const bg_survey *survey, const char *stem, const char *ending)
{
    bg_arena *arena = survey->arena;
    const char *name = bg_format(arena, "%s%s", stem, ending);
    for (size_t number = 2; bg_exists(name) || bg_exists(bg_path(arena, survey->root, name));
         number++)
        name = bg_format(arena, "%s-%zu%s", stem, number, ending);
    return name;
}

static const char *choose_build_folder(const bg_survey *survey)
{
    const char *build = bg_path(survey->arena, survey->root, "build");
    if (bg_exists(build) && !bg_is_folder(build))
        return unused_name(survey, "build-bench", "");
    /* The user's own build in build/ mirrors the sources, so it would put bench/ in build/bench. */
    bool is_taken = bg_is_folder(bg_path(survey->arena, survey->root, "bench")) ||
                    bg_exists(bg_path(survey->arena, survey->root, BG_USUAL_BUILD_FOLDER));
    return is_taken ? unused_name(survey, "build/benchgate", "") : BG_USUAL_BUILD_FOLDER;
}

bg_survey bg_survey_of(bg_arena *arena, const char *root, const bg_host *host)
{
    bg_survey survey = {.arena = arena, .root = root, .host = host};
    survey.doubts = BG_NEW(arena, bg_survey_doubts, 1);
    survey.build_folder = choose_build_folder(&survey);
    survey.results_file = unused_name(&survey, ".benchmarks", ".json");
    bg_strings folders = {0};
    BG_PUSH(arena, &folders, "");
    for (size_t next = 0; next < folders.count && survey.files.count < MOST_FILES; next++) {
        const char *folder = folders.items[next];
        bg_strings names;
        bg_error unreadable;
        if (bg_folder_list(&names, arena, bg_path(arena, root, folder), &unreadable) < 0)
            continue;
        BG_EACH(const char *, name, names) {
            const char *path = bg_path(arena, folder, *name), *whole = bg_path(arena, root, path);
            struct stat status;
            if (**name == '.' || lstat(whole, &status) < 0)
                continue;
            if (!S_ISDIR(status.st_mode))
                BG_PUSH(arena, &survey.files, path);
            else if (!bg_is_foreign_folder(arena, whole))
                BG_PUSH(arena, &folders, path);
        }
    }
    return survey;
}

const char *bg_survey_read(const bg_survey *survey, const char *path)
{
    bg_bytes text;
    bg_error unreadable;
    struct stat status;
    path = bg_path(survey->arena, survey->root, path);
    if (stat(path, &status) < 0 || !S_ISREG(status.st_mode) ||
        bg_file_read(&text, survey->arena, path, LARGEST_FILE, &unreadable) < 0)
        return "";
    return text.data;
}

bool bg_survey_matches(const bg_survey *survey, const char *path, const char *pattern)
{
    bg_survey brief = {.arena = bg_arena_child(survey->arena), .root = survey->root};
    bool found = bg_matches(bg_survey_read(&brief, path), pattern);
    bg_arena_free(brief.arena);
    return found;
}

bg_strings bg_survey_find(const bg_survey *survey, const char *glob, const char *pattern)
{
    bg_strings found = {0};
    BG_EACH(const char *, path, survey->files)
        if (fnmatch(glob, bg_path_name(*path), 0) == 0 && bg_survey_matches(survey, *path, pattern))
            BG_PUSH(survey->arena, &found, *path);
    return found;
}

const char *bg_survey_folder(const bg_survey *survey, const char *path)
{
    return strchr(path, '/') ? bg_path_folder(survey->arena, path) : "";
}

const char *bg_submodule_advice(const bg_survey *survey)
{
    bg_arena *arena = survey->arena;
    bg_strings paths =
        bg_capture_all(arena, bg_survey_read(survey, ".gitmodules"), "path *= *(.*)");
    BG_EACH(const char *, path, paths) {
        bg_strings names;
        bg_error unreadable;
        if (bg_folder_list(&names, arena, bg_path(arena, survey->root, *path), &unreadable) == 0 &&
            !names.count)
            return "A submodule is empty; `git submodule update --init --recursive` fetches it.";
    }
    return NULL;
}
