/* A project's own files, and searching them for clues. What cannot be read counts as empty. */
#ifndef BG_DETECT_SURVEY_H
#define BG_DETECT_SURVEY_H

#include "util/text.h"

#define BG_USUAL_BUILD_FOLDER "build/bench"

typedef struct {
    bg_arena *arena;
    const char *root;
    bg_strings files; /* from the root; without hidden, vendored and built ones */
    /* The project uses neither name, so a suite may build there, and have a harness write there. */
    const char *build_folder, *results_file;
} bg_survey;

bg_survey bg_survey_of(bg_arena *arena, const char *root);
/* Whether a folder holds someone else's code, or what a build made. */
bool bg_is_foreign_folder(bg_arena *arena, const char *path);
/* Paths here are absolute, or from the root. Never NULL. */
const char *bg_survey_read(const bg_survey *survey, const char *path);
bool bg_survey_matches(const bg_survey *survey, const char *path, const char *pattern);
/* The files whose names fit a glob, and which match the pattern. */
bg_strings bg_survey_find(const bg_survey *survey, const char *glob, const char *pattern);
/* The folder of a path from the root; "" for the root itself. */
const char *bg_survey_folder(const bg_survey *survey, const char *path);

/* Patterns are POSIX extended expressions, in which ^ and $ are the ends of any line. */
bool bg_matches(const char *text, const char *pattern);
/* What the pattern's first group matches, or NULL. */
const char *bg_capture(bg_arena *arena, const char *text, const char *pattern);
/* The same, for every match. */
bg_strings bg_capture_all(bg_arena *arena, const char *text, const char *pattern);

#endif
