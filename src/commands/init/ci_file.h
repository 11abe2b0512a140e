/* The file that makes a CI service run the check, and a place for it that disturbs no other job. */
#ifndef BG_COMMANDS_INIT_CI_FILE_H
#define BG_COMMANDS_INIT_CI_FILE_H

#include "project/project.h"

typedef struct {
    const char *path, *text; /* the path is absolute, and does not exist yet */
    const char *step;        /* what the user must do to make the service use the file, or NULL */
    /* These describe a second file, which posts the comment, or are NULL. */
    const char *comment_path, *comment_text;
    const char *origin; /* the address that the job gets benchgate from, or NULL if none is known */
    bool lacks_branch;  /* Its trigger only guesses at the default branch. */
} bg_ci_file;

/* `name` is the service's, such as "github". Writes nothing. */
int bg_plan_ci_file(bg_ci_file *out, bg_project *project, const char *name, bg_error *err);

#endif
