#include "commands/init/ci_file.h"

#include <string.h>

#include "core/util/file.h"
#include "core/util/pattern.h"
#include "core/util/version.h"
#include "os/embed.h"

BG_EMBED(azure_template, "ci/azure/azure-pipelines.yml")
BG_EMBED(bitbucket_template, "ci/bitbucket/bitbucket-pipelines.yml")
BG_EMBED(buildkite_template, "ci/buildkite/pipeline.yml")
BG_EMBED(circleci_template, "ci/circleci/config.yml")
BG_EMBED(forgejo_template, "ci/forgejo/benchgate.yml")
BG_EMBED(github_template, "ci/github/benchgate.yml")
BG_EMBED(github_comment_template, "ci/github/comment.yml")
BG_EMBED(gitlab_template, "ci/gitlab/benchgate.yml")
BG_EMBED(jenkins_template, "ci/jenkins/Jenkinsfile")
BG_EMBED(woodpecker_template, "ci/woodpecker/benchgate.yaml")
/* ci/origin writes these lines. */
BG_EMBED(origin_lines, BG_BUILD "/obj/origin")
enum { RELEASE_URL, SOURCE, REF };

typedef struct {
    const char *old, *new;
} replacement;

/* A CI service. The paths in `folders` and `pipelines` are separated by spaces. */
typedef struct {
    const char *name;
    bg_bytes (*template)(void);
    replacement change;
    const char *file;
    /* `file` goes in the first of these folders that exists, as the service reads no other. */
    const char *folders;
    /* The project's own pipelines, beside which `file` would clash or take over. */
    const char *pipelines;
    /* If such a pipeline exists, the file goes to `spare_path` and the user is told `step`. */
    const char *spare_path, *step;
    replacement spare_change;
    /* The workflow that posts the comment, where that needs a file of its own. */
    bg_bytes (*comment_template)(void);
    const char *comment_file;
} ci_service;

static const ci_service services[] = {
    {
        .name = "github",
        .template = github_template,
        .file = ".github/workflows/benchgate.yml",
        .comment_template = github_comment_template,
        .comment_file = ".github/workflows/benchgate-comment.yml",
    },
    {
        .name = "gitlab",
        .template = gitlab_template,
        .file = ".gitlab-ci.yml",
        .pipelines = ".gitlab-ci.yml",
        .spare_path = ".gitlab/benchgate.yml",
        .step = "Add `- local: .gitlab/benchgate.yml` under `include:` in .gitlab-ci.yml.",
        /* The project may have no `test` stage, but every pipeline has `.post`. */
        .spare_change = {"stage: test", "stage: .post"},
    },
    {
        .name = "jenkins",
        .template = jenkins_template,
        .file = "Jenkinsfile",
        .pipelines = "Jenkinsfile",
        .spare_path = "Jenkinsfile.benchgate",
        .step =
            "Make it the script path of a new pipeline, or copy its stages into your Jenkinsfile.",
    },
    {
        .name = "azure",
        .template = azure_template,
        .file = "azure-pipelines.yml",
        .pipelines = "azure-pipelines.yml",
        .spare_path = "azure-pipelines.benchgate.yml",
        .step = "Create a new pipeline from it, under \"Existing Azure Pipelines YAML file\".",
    },
    {
        .name = "bitbucket",
        .template = bitbucket_template,
        .file = "bitbucket-pipelines.yml",
        .pipelines = "bitbucket-pipelines.yml",
        .spare_path = "bitbucket-pipelines.benchgate.yml",
        .step = "Copy its definitions into bitbucket-pipelines.yml, and add `- step: *benchgate` "
                "to your pipelines there.",
    },
    {
        .name = "buildkite",
        .template = buildkite_template,
        .file = ".buildkite/pipeline.yml",
        .pipelines = ".buildkite/pipeline.yml .buildkite/pipeline.yaml .buildkite/pipeline.json "
                     "buildkite/pipeline.yml buildkite/pipeline.yaml buildkite/pipeline.json "
                     "buildkite.yml buildkite.yaml buildkite.json",
        .spare_path = ".buildkite/benchgate.yml",
        .step = "Add a step that runs `buildkite-agent pipeline upload .buildkite/benchgate.yml`.",
    },
    {
        .name = "circleci",
        .template = circleci_template,
        .file = ".circleci/config.yml",
        .pipelines = ".circleci/config.yml",
        .spare_path = ".circleci/benchgate.yml",
        .step = "Copy its job and its workflow into .circleci/config.yml.",
    },
    {
        .name = "forgejo",
        .template = forgejo_template,
        .file = "benchgate.yml",
        .folders = ".forgejo/workflows .gitea/workflows .github/workflows",
    },
    {
        .name = "gitea",
        .template = forgejo_template,
        .change = {"runs-on: docker", "runs-on: ubuntu-latest"},
        .file = "benchgate.yml",
        .folders = ".gitea/workflows .github/workflows",
    },
    {
        .name = "woodpecker",
        .template = woodpecker_template,
        .file = ".woodpecker/benchgate.yaml",
        .pipelines = ".woodpecker.yaml .woodpecker.yml",
        .spare_path = ".woodpecker.benchgate.yaml",
        .step = "Move it and your own pipeline into .woodpecker/. Woodpecker ignores a "
                ".woodpecker.yaml beside that folder.",
    },
};

static int find_service(const ci_service **out, bg_arena *arena, const char *name, bg_error *err)
{
    bg_strings names = {0};
    for (*out = services; *out < services + BG_COUNT(services); ++*out) {
        if (bg_equal((*out)->name, name))
            return 0;
        BG_PUSH(arena, &names, (*out)->name);
    }
    return bg_fail(err, "unknown CI service '%s'; use one of: %s", name,
                   bg_join(arena, names, ", "));
}

static const char *first_that_exists(bg_arena *arena, const char *top, const char *list)
{
    bg_strings paths = list ? bg_split(arena, list, ' ') : (bg_strings){0};
    BG_EACH(const char *, path, paths)
        if (bg_exists(bg_path(arena, top, *path)))
            return bg_path(arena, top, *path);
    return NULL;
}

static const char *usual_path(bg_arena *arena, const char *top, const ci_service *service)
{
    const char *folder = first_that_exists(arena, top, service->folders);
    if (!folder && service->folders)
        folder = bg_path(arena, top, bg_split(arena, service->folders, ' ').items[0]);
    return bg_path(arena, folder ? folder : top, service->file);
}

static bool mentions_benchgate(bg_arena *arena, const char *path)
{
    bg_bytes text;
    bg_error unreadable;
    return bg_file_read(&text, arena, path, 1 << 20, &unreadable) == 0 &&
           strstr(text.data, "BENCHGATE_SOURCE");
}

static const char *apply(bg_arena *arena, const char *text, replacement change)
{
    return change.old ? bg_replace(arena, text, change.old, change.new) : text;
}

/* Replaces the quoted value that a template first gives to a variable, unless `value` is empty. */
static const char *set_variable(bg_arena *arena, const char *text, const char *name,
                                const char *value)
{
    const char *setting = strstr(text, name);
    if (!setting || !*value)
        return text;
    const char *start = strchr(setting, '\'') + 1;
    return bg_format(arena, "%.*s%s%s", (int)(start - text), text, value, strchr(start, '\''));
}

static const char *fill_in(bg_arena *arena, const char *text, bg_strings origin, const char *folder)
{
    /* These go from last to first, so that no value is taken for a later variable's name. */
    text = set_variable(arena, text, "BENCHGATE_PROJECT", folder);
    text = set_variable(arena, text, "BENCHGATE_REF", origin.items[REF]);
    text = set_variable(arena, text, "BENCHGATE_SOURCE", origin.items[SOURCE]);
    text = set_variable(arena, text, "BENCHGATE_VERSION", BG_VERSION);
    return set_variable(arena, text, "BENCHGATE_RELEASE_URL", origin.items[RELEASE_URL]);
}

/* Some services' triggers must spell out the default branch, and their templates guess at it. */
static void name_default_branch(bg_ci_file *file, bg_arena *arena, bg_repo *repo)
{
    const char *name = repo ? bg_repo_default_branch(repo) : NULL;
    if (!bg_matches(file->text, "main, ?master") || bg_equal(name, "main") ||
        bg_equal(name, "master"))
        return;
    /* In a trigger, other characters may be wildcards. */
    file->lacks_branch = !name || !bg_matches(name, "^[[:alnum:]_./-]+$");
    if (file->lacks_branch)
        return;
    file->text = bg_replace(arena, file->text, "[main, master]", bg_format(arena, "['%s']", name));
    file->text = bg_replace(arena, file->text, "{main,master}", name);
}

int bg_plan_ci_file(bg_ci_file *out, bg_project *project, const char *name, bg_error *err)
{
    bg_arena *arena = project->arena;
    const ci_service *service;
    if (find_service(&service, arena, name, err) < 0 ||
        (!project->repo && bg_repo_open(&project->repo, arena, project->root, err) < 0))
        return -1;
    const char *top = project->repo ? bg_repo_root(project->repo) : project->root;
    const char *folder = bg_path_within(project->root, top);
    if (!folder || strpbrk(folder, "'\\$\n"))
        return bg_fail(err, "a CI file cannot name the folder %s; rename it", project->root);

    *out = (bg_ci_file){.path = usual_path(arena, top, service),
                        .text = apply(arena, service->template().data, service->change)};
    const char *own = first_that_exists(arena, top, service->pipelines);
    if (own && mentions_benchgate(arena, own))
        out->path = own;
    else if (own)
        *out = (bg_ci_file){.path = bg_path(arena, top, service->spare_path),
                            .text = apply(arena, out->text, service->spare_change),
                            .step = service->step};

    name_default_branch(out, arena, project->repo);
    bg_strings origin = bg_split(arena, origin_lines().data, '\n');
    const char *address = origin.items[*origin.items[RELEASE_URL] ? RELEASE_URL : SOURCE];
    out->origin = *address ? address : NULL;
    out->text = fill_in(arena, out->text, origin, folder);
    if (service->comment_file) {
        out->comment_path = bg_path(arena, top, service->comment_file);
        out->comment_text = fill_in(arena, service->comment_template().data, origin, folder);
    }
    const char *paths[] = {out->path, out->comment_path};
    for (size_t i = 0; i < BG_COUNT(paths); i++)
        if (paths[i] && bg_exists(paths[i]))
            return bg_fail(
                err, "%s exists already, and init overwrites nothing; edit it, or remove it first",
                bg_project_shown_path(project, paths[i]));
    return 0;
}
