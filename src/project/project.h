/* Finds where a project keeps its suites and baselines. */
#ifndef BG_PROJECT_PROJECT_H
#define BG_PROJECT_PROJECT_H

#include "core/model/run.h"
#include "project/filter.h"
#include "project/git/git.h"

/* A layout's paths start at the current folder. NULL stands for the default. */
typedef struct {
    const char *suites, *baselines;
} bg_layout;

typedef struct {
    bg_arena *arena;
    const bg_machine *machine;      /* the machine in use, or NULL outside a session */
    const char *root;               /* absolute */
    const char *suites, *baselines; /* absolute */
    const char *former_root;        /* the root's path in the repository before a move, or NULL */
    bg_repo *repo;                  /* NULL until bg_project_need_repo() opens it */
} bg_project;

/* Finds the project root: the nearest folder with suites/, or else the current one. */
int bg_project_open(bg_project *out, bg_arena *arena, bg_layout layout, bg_error *err);
void bg_project_close(bg_project *project);
/* Opens project->repo, and fails if the project is not in a repository. */
int bg_project_need_repo(bg_project *project, bg_error *err);

/* Makes an absolute path relative to the repository's root. Returns NULL if it lies outside. */
const char *bg_project_tracked_path(const bg_project *project, const char *path);
/* Shortens an absolute path to what the user would type in the current folder. */
const char *bg_project_shown_path(const bg_project *project, const char *path);

/* Reports whether the path ends in .yaml or .yml, in upper or lower case. */
bool bg_is_yaml(const char *path);
/* Returns the suite's name for a SUITE operand, which is either a path or a name. */
const char *bg_suite_name(bg_arena *arena, const char *operand);

#endif
