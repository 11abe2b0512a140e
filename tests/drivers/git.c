/* Calls the git layer in the current folder: `git VERB ARGUMENT...`, where "-" stands for NULL. */
#include <stdio.h>
#include <stdlib.h>

#include "project/git/git.h"

enum { MOST_ARGUMENTS = 3, READ_LIMIT = 1 << 20 };

typedef struct {
    bg_arena *arena;
    bg_repo *repo;
    const char *arguments[MOST_ARGUMENTS];
    bg_strings lines;
    bg_error err;
} call;

static void say(call *it, const char *line)
{
    BG_PUSH(it->arena, &it->lines, line ? line : "(none)");
}

/* AGAINST BASE HEAD */
static int base(call *it)
{
    bg_base found;
    bg_base_request request = {it->arguments[0], it->arguments[1], it->arguments[2], {0}};
    if (bg_find_base(&found, it->repo, request, &it->err) < 0)
        return -1;
    say(it, found.commit);
    say(it, found.reason);
    return 0;
}

/* COMMIT PATH */
static int read_file(call *it)
{
    bg_bytes content;
    if (bg_repo_read(&content, it->arena, it->repo, it->arguments[0], it->arguments[1], READ_LIMIT,
                     &it->err) < 0)
        return -1;
    say(it, content.data);
    return 0;
}

/* COMMIT PATH */
static int last_change(call *it)
{
    const char *commit = NULL;
    if (bg_repo_last_change(&commit, it->repo, it->arguments[0], it->arguments[1], &it->err) < 0)
        return -1;
    say(it, commit);
    return 0;
}

/* FOLDER FILE: all that the gate asks of git before it measures. */
static int baseline(call *it)
{
    bg_base found;
    if (bg_find_base(&found, it->repo, (bg_base_request){0}, &it->err) < 0)
        return -1;
    const char *file = it->arguments[1];
    it->arguments[1] = it->arguments[0];
    it->arguments[0] = found.commit;
    say(it, found.commit);
    if (last_change(it) < 0)
        return -1;
    it->arguments[1] = file;
    return read_file(it);
}

/* COMMIT FOLDER */
static int checkout(call *it)
{
    bg_unfetched_paths gaps;
    if (bg_repo_checkout(&gaps, it->repo, it->arguments[0], it->arguments[1], &it->err) < 0)
        return -1;
    BG_EACH(const bg_unfetched_path, gap, gaps)
        say(it, bg_format(it->arena, "%s %s: %s", gap->lfs ? "lfs" : "submodule", gap->path,
                          gap->problem));
    return 0;
}

static int dispatch(call *it, const char *verb)
{
    static const struct {
        const char *verb;
        int (*run)(call *it);
    } verbs[] = {
        {"base", base},      {"baseline", baseline},       {"checkout", checkout},
        {"read", read_file}, {"last-change", last_change},
    };
    for (size_t i = 0; i < BG_COUNT(verbs); i++)
        if (bg_equal(verb, verbs[i].verb))
            return verbs[i].run(it);

    const char *first = it->arguments[0], *second = it->arguments[1];
    if (bg_equal(verb, "list"))
        return bg_repo_list(&it->lines, it->repo, first, second, &it->err);
    if (bg_equal(verb, "files"))
        return bg_repo_files(&it->lines, it->repo, first, &it->err);
    if (bg_equal(verb, "changes"))
        return bg_repo_changes(&it->lines, it->repo, first, second, &it->err);
    if (bg_equal(verb, "first-parents"))
        return bg_repo_first_parents(&it->lines, it->repo, first, second, &it->err);
    if (!bg_equal(verb, "variables"))
        return bg_fail(&it->err, "unknown verb %s", verb);
    for (const char *const *name = bg_git_local_variables(); *name; name++)
        say(it, *name);
    return 0;
}

static void exhausted(void *context)
{
    (void)context;
    abort();
}

int main(int argc, char **argv)
{
    call it = {.arena = bg_arena_new(exhausted, NULL)};
    for (int i = 0; i < MOST_ARGUMENTS && i + 2 < argc; i++)
        it.arguments[i] = bg_equal(argv[i + 2], "-") ? NULL : argv[i + 2];
    int status = bg_repo_open(&it.repo, it.arena, ".", &it.err);
    if (status == 0)
        status = it.repo ? dispatch(&it, argv[1]) : bg_fail(&it.err, "no repository");
    BG_EACH(const char *, line, it.lines)
        puts(*line);
    if (status < 0)
        fprintf(stderr, "%s\n", it.err.message);
    bg_repo_close(it.repo);
    bg_arena_free(it.arena);
    return status < 0 ? 2 : 0;
}
