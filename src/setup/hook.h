/* The pre-push hook. One script serves all the projects of a repository, a line for each. */
#ifndef BG_SETUP_HOOK_H
#define BG_SETUP_HOOK_H

#include "project/project.h"

typedef struct {
    const char *path;    /* of the hook; absolute */
    const char *earlier; /* where the hook that was there before is, or was, kept; or NULL */
    bool changed;        /* false where uninstalling found nothing to remove */
    bool has_own_lines;  /* uninstalling kept the file, for the lines that the user has added */
    size_t others;       /* the repository's other projects that the hook judges */
} bg_hook;

/* `options` go to each `benchgate check`, which runs in the project root. */
int bg_hook_install(bg_hook *out, bg_project *project, bg_strings options, bg_error *err);
/* With the last project the script goes too, unless the user's own lines need it. */
int bg_hook_uninstall(bg_hook *out, bg_project *project, bg_error *err);

#endif
