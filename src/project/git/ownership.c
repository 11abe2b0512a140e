/* Refuses another user's repository unless safe.directory allows it, as git-config(1) describes. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/util/file.h"
#include "project/git/internal.h"

#define KEY "safe.directory"

typedef struct {
    bg_arena *arena;
    const char *root;
    bool safe;
} safety_check;

static bool is_ours(const char *path)
{
    struct stat status;
    if (lstat(path, &status) < 0 || status.st_uid == geteuid())
        return true;
    const char *caller = getenv("SUDO_UID");
    return geteuid() == 0 && caller && status.st_uid == strtoul(caller, NULL, 10);
}

/* Applies one value of safe.directory. Values apply in order, and an empty one resets the list. */
static void apply_value(safety_check *check, const char *value)
{
    bg_arena *arena = check->arena;
    if (!value || !*value || bg_equal(value, "*")) {
        check->safe = bg_equal(value, "*");
        return;
    }
    if (bg_after(value, "~/"))
        value = bg_path(arena, getenv("HOME"), value + 2);
    if (*value != '/' && !bg_equal(value, "."))
        return;
    if (bg_ends_with(value, "/*")) {
        const char *folder = bg_path_resolve(arena, bg_path_folder(arena, value));
        const char *rest = bg_path_within(check->root, folder);
        check->safe |= rest && *rest;
    } else {
        check->safe |= bg_equal(bg_path_resolve(arena, value), check->root);
    }
}

static int apply_entry(const git_config_entry *entry, void *check)
{
    apply_value(check, entry->value);
    return 0;
}

static void apply_file(safety_check *check, const char *path)
{
    git_config *config = NULL;
    if (*path && git_config_open_ondisk(&config, path) == 0)
        git_config_get_multivar_foreach(config, KEY, NULL, apply_entry, check);
    git_config_free(config);
}

static void apply_level(safety_check *check, int (*find)(git_buf *))
{
    git_buf path = {0};
    if (find(&path) == 0)
        apply_file(check, path.ptr);
    git_buf_dispose(&path);
}

/* Skips the repository's own config, or another user's repository could declare itself safe. */
static void apply_files(safety_check *check)
{
    const char *system = getenv("GIT_CONFIG_SYSTEM"), *global = getenv("GIT_CONFIG_GLOBAL");
    const char *no_system = getenv("GIT_CONFIG_NOSYSTEM");
    int skip_system = 0;
    if (no_system)
        git_config_parse_bool(&skip_system, no_system);
    if (!skip_system && system)
        apply_file(check, system);
    else if (!skip_system)
        apply_level(check, git_config_find_system);

    if (global) {
        apply_file(check, global);
    } else {
        apply_level(check, git_config_find_xdg);
        apply_level(check, git_config_find_global);
    }
}

static void apply_numbered_variables(safety_check *check)
{
    const char *count = getenv("GIT_CONFIG_COUNT");
    for (unsigned long i = 0; count && i < strtoul(count, NULL, 10); i++) {
        const char *key = getenv(bg_format(check->arena, "GIT_CONFIG_KEY_%lu", i));
        if (!key)
            return;
        if (strcasecmp(key, KEY) == 0)
            apply_value(check, getenv(bg_format(check->arena, "GIT_CONFIG_VALUE_%lu", i)));
    }
}

/* `git -c KEY=VALUE` passes its settings to hooks as shell words: 'KEY'='VALUE' 'KEY'='VALUE'. */
static void apply_parameters(safety_check *check)
{
    for (const char *at = getenv("GIT_CONFIG_PARAMETERS"); at && *at; at += *at == ' ') {
        bg_text word = {.arena = check->arena};
        for (bool quoted = false; *at && (quoted || *at != ' '); at++) {
            if (*at == '\'')
                quoted = !quoted;
            else
                bg_text_add_bytes(&word, !quoted && *at == '\\' && at[1] ? ++at : at, 1);
        }
        if (strncasecmp(bg_text_string(&word), KEY "=", sizeof KEY) == 0)
            apply_value(check, word.data + sizeof KEY);
    }
}

int bg_check_ownership(const bg_repo *repo, bg_error *err)
{
    if (is_ours(repo->root) && is_ours(bg_path(repo->arena, repo->root, ".git")) &&
        is_ours(repo->private_folder))
        return 0;
    safety_check check = {.arena = repo->arena, .root = repo->root};
    apply_files(&check);
    apply_numbered_variables(&check);
    apply_parameters(&check);
    if (check.safe)
        return 0;
    return bg_fail(err,
                   "the repository at %s belongs to another user; if you trust it, run "
                   "`git config --global --add " KEY " %s`",
                   repo->root, bg_shell_word(repo->arena, repo->root));
}
