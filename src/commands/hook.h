/* Installs the pre-push hook. One script serves a repository, with a line for each project. */
#ifndef BG_COMMANDS_HOOK_H
#define BG_COMMANDS_HOOK_H

#include "project/project.h"

typedef struct {
    const char *path;    /* the hook's absolute path */
    const char *earlier; /* where the user's earlier hook is or was kept, if any */
    bool changed;        /* This is false if uninstalling found nothing to remove. */
    bool has_own_lines;  /* Uninstalling kept the file for the user's own lines. */
    size_t others;       /* how many other projects the hook judges */
} bg_hook;

/* `options` go to each `benchgate check`, which runs in the project root. */
int bg_hook_install(bg_hook *out, bg_project *project, bg_strings options, bg_error *err);
/* Removing the last project removes the script too, unless the user's own lines need it. */
int bg_hook_uninstall(bg_hook *out, bg_project *project, bg_error *err);

#endif
