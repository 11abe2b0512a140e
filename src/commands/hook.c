#include "commands/hook.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "core/util/file.h"
#include "os/embed.h"
#include "os/files.h"

BG_EMBED(hook_template, "src/commands/pre-push")

/* These are parts of the template. A script from an earlier release lacks LAST_PART. */
#define SHEBANG "#!/bin/sh\n"
#define SIGNATURE "# Written by `benchgate hook install`"
#define PROGRAM_LINE "benchgate=@PROGRAM@"
#define PROJECT_LINES "# @PROJECTS@"
#define LAST_PART "\n# Lines that you add below"

/* A larger hook is some other program, and is not read. */
enum { HOOK_LIMIT = 1 << 20 };

typedef struct {
    bg_arena *arena;
    const char *path, *earlier;
    const char *start; /* the start of this project's line */
    bool ours, listed; /* whether the hook is benchgate's, and has this project's line */
    bg_strings others; /* the other projects' lines */
    /* The script is these three in turn, with placeholders for the lines that vary. */
    const char *before, *body, *after;
    bool edited; /* The user has edited our part, so it cannot be told from their lines. */
} hook_file;

static const char *with_placeholders(hook_file *hook, const char *script)
{
    bg_strings lines = bg_split(hook->arena, script, '\n'), kept = {0};
    bool has_program = false;
    BG_EACH(const char *, line, lines) {
        if (bg_after(*line, "project ") || bg_equal(*line, PROJECT_LINES)) {
            if (!bg_strings_have(kept, PROJECT_LINES))
                BG_PUSH(hook->arena, &kept, PROJECT_LINES);
            if (bg_after(*line, hook->start))
                hook->listed = true;
            else if (!bg_equal(*line, PROJECT_LINES))
                BG_PUSH(hook->arena, &hook->others, *line);
        } else {
            bool is_program = !has_program && bg_after(*line, "benchgate=");
            BG_PUSH(hook->arena, &kept, is_program ? PROGRAM_LINE : *line);
            has_program |= is_program;
        }
    }
    return bg_join(hook->arena, kept, "\n");
}

/* Tells our part of the script from the lines that the user has put before it and after it. */
static void take_apart(hook_file *hook, const char *script)
{
    const char *last = strstr(hook->body, LAST_PART), *start = strstr(script, "\n" SIGNATURE) + 1;
    hook->before = bg_copy_bytes(hook->arena, script, (size_t)(start - script));
    start = with_placeholders(hook, start);
    const char *rest =
        bg_after(start, bg_copy_bytes(hook->arena, hook->body, (size_t)(last - hook->body)));
    hook->edited = !rest || (!bg_after(rest, last) && strstr(rest, "$updates"));
    if (hook->edited)
        hook->body = start;
    else
        hook->after = bg_after(rest, last) ? rest + strlen(last) : rest;
}

static int open_hook(hook_file *out, bg_project *project, bg_error *err)
{
    bg_arena *arena = project->arena;
    const char *hooks;
    if (bg_project_need_repo(project, err) < 0 || bg_repo_hooks(&hooks, project->repo, err) < 0)
        return -1;
    const char *folder = bg_project_tracked_path(project, project->root);
    *out = (hook_file){
        .arena = arena,
        .path = bg_path(arena, hooks, "pre-push"),
        .earlier = bg_path(arena, hooks, "pre-push.before-benchgate"),
        .start =
            bg_format(arena, "project %s ", bg_shell_word(arena, folder && *folder ? folder : ".")),
        .before = SHEBANG,
        .body = hook_template().data + strlen(SHEBANG),
        .after = "",
    };

    bg_bytes script;
    bg_error unreadable; /* An unreadable hook is not ours, and is kept like any other. */
    out->ours = bg_file_read(&script, arena, out->path, HOOK_LIMIT, &unreadable) == 0 &&
                strstr(script.data, "\n" SIGNATURE);
    if (out->ours)
        take_apart(out, script.data);
    return 0;
}

static int move(const char *from, const char *to, bg_error *err)
{
    if (rename(from, to) == 0)
        return 0;
    return bg_fail(err, "cannot move %s to %s: %s; check the folder's permissions", from, to,
                   strerror(errno));
}

static int write_script(const hook_file *hook, const char *path, bg_strings lines, bg_error *err)
{
    bg_arena *arena = hook->arena;
    const char *program = bg_shell_word(arena, bg_path_resolve(arena, BG_OWN_PROGRAM));
    bg_strings_sort(&lines);
    /* With no project, the placeholder stays as a comment, for the next install to find. */
    const char *body =
        !lines.count ? hook->body
                     : bg_replace(arena, hook->body, PROJECT_LINES, bg_join(arena, lines, "\n"));
    body = bg_replace(arena, body, PROGRAM_LINE, bg_format(arena, "benchgate=%s", program));
    const char *script = bg_format(arena, "%s%s%s", hook->before, body, hook->after);
    if (bg_file_replace(arena, path, (bg_bytes){script, strlen(script)}, err) < 0)
        return -1;

    struct stat status;
    if (stat(path, &status) == 0 && chmod(path, status.st_mode | (status.st_mode & 0444) >> 2) == 0)
        return 0;
    return bg_fail(err, "cannot make %s executable: %s; check its file system", path,
                   strerror(errno));
}

/* The earlier hook steps aside only once ours is whole, so a full disk leaves it in force. */
static int write_over_earlier(const hook_file *hook, bg_strings lines, bg_error *err)
{
    if (bg_exists(hook->earlier))
        return bg_fail(
            err, "both %s and %s exist, and neither is benchgate's; merge them into the first",
            hook->path, hook->earlier);
    const char *draft = bg_format(hook->arena, "%s.benchgate-draft", hook->path);
    if (write_script(hook, draft, lines, err) == 0 && move(hook->path, hook->earlier, err) == 0)
        return move(draft, hook->path, err);
    remove(draft);
    return -1;
}

static int describe_project(const char **line, const hook_file *hook, const bg_project *project,
                            bg_strings options, bg_error *err)
{
    const char *suites = bg_project_tracked_path(project, project->suites);
    if (!suites)
        return bg_fail(err, "%s is outside the repository, so no push holds it; move it inside",
                       project->suites);
    if (!bg_is_folder(project->suites))
        return bg_fail(err,
                       "there is no %s; run `benchgate init` first, or change into the project",
                       project->suites);

    bg_text text = {.arena = hook->arena};
    bg_text_addf(&text, "%s%s", hook->start, bg_shell_word(hook->arena, suites));
    BG_EACH(const char *, word, options)
        bg_text_addf(&text, " %s", bg_shell_word(hook->arena, *word));
    *line = bg_text_string(&text);
    if (strchr(*line, '\n'))
        return bg_fail(err, "the project's path or an option holds a line break; remove it");
    return 0;
}

static bg_hook outcome(const hook_file *hook, bool changed)
{
    return (bg_hook){.path = hook->path,
                     .earlier = bg_exists(hook->earlier) ? hook->earlier : NULL,
                     .changed = changed,
                     .others = hook->others.count};
}

int bg_hook_install(bg_hook *out, bg_project *project, bg_strings options, bg_error *err)
{
    hook_file hook;
    const char *line;
    if (open_hook(&hook, project, err) < 0 ||
        describe_project(&line, &hook, project, options, err) < 0)
        return -1;

    if (!strstr(hook.body, PROJECT_LINES))
        return bg_fail(err,
                       "%s has been edited, and has no line that starts with `project`; add one "
                       "before its last `if`, or move the file away, and install again:\n%s",
                       hook.path, line);

    bg_strings lines = hook.others;
    BG_PUSH(hook.arena, &lines, line);
    int rc = !hook.ours && bg_exists(hook.path) ? write_over_earlier(&hook, lines, err)
                                                : write_script(&hook, hook.path, lines, err);
    *out = outcome(&hook, true);
    return rc;
}

int bg_hook_uninstall(bg_hook *out, bg_project *project, bg_error *err)
{
    hook_file hook;
    if (open_hook(&hook, project, err) < 0)
        return -1;
    *out = outcome(&hook, hook.listed);
    if (!hook.listed)
        return 0;
    const char *own = bg_format(hook.arena, "%s%s", hook.before, hook.after);
    out->has_own_lines = hook.edited || !bg_equal(bg_trim(bg_copy(hook.arena, own)), "#!/bin/sh");
    /* Without a project the script judges nothing, but it still runs the earlier hook. */
    if (hook.others.count || hook.edited || (out->has_own_lines && out->earlier))
        return write_script(&hook, hook.path, hook.others, err);
    if (out->has_own_lines)
        return bg_file_replace(hook.arena, hook.path, (bg_bytes){own, strlen(own)}, err);
    return out->earlier ? move(hook.earlier, hook.path, err) : bg_remove(hook.path, err);
}
