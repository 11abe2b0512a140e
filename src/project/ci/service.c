#include "project/ci/service.h"

#include <cjson/cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/file.h"
#include "core/util/unicode.h"

/* GitHub caps its payloads at 25 MB. */
enum { EVENT_LIMIT = 32 << 20 };

/* Returns the first of these space-separated variables that is set. Services use "" for unset. */
static const char *variable(const char *names)
{
    for (const char *name = names; name && *name; name += strspn(name, " ")) {
        char one[64];
        int length = (int)strcspn(name, " ");
        snprintf(one, sizeof one, "%.*s", length, name);
        const char *value = getenv(one);
        if (value && *value)
            return value;
        name += length;
    }
    return NULL;
}

static bool is_on(const char *name)
{
    const char *value = variable(name);
    return value && strcasecmp(value, "false") != 0 && !bg_equal(value, "0");
}

static const char *either(const char *first, const char *second)
{
    return first ? first : second;
}

/* Returns the text if it is a commit's id. Services write zeros for none, and Buildkite "HEAD". */
static const char *commit_id(const char *text)
{
    bool valid = text && !text[strspn(text, "0123456789abcdef")];
    return valid && text[strspn(text, "0")] ? text : NULL;
}

static const char *branch_name(const char *name)
{
    return name ? either(bg_after(name, "refs/heads/"), name) : NULL;
}

/* Reads the file in which GitHub describes what started a workflow. The caller deletes *out. */
static int read_event(cJSON **out, bg_arena *arena, const char *path, bg_error *err)
{
    bg_bytes text;
    if (bg_file_read(&text, arena, path, EVENT_LIMIT, err) < 0)
        return -1;
    if (bg_decode_text(&text, arena, err) < 0)
        return bg_fail_within(err, "%s", path);
    *out = cJSON_ParseWithOpts(text.data, NULL, true);
    return cJSON_IsObject(*out) ? 0 : bg_fail(err, "%s is not a JSON object", path);
}

/* Returns the string at a path such as "pull_request.base.ref", or NULL. */
static const char *string_at(bg_arena *arena, const cJSON *node, const char *path)
{
    bg_strings keys = bg_split(arena, path, '.');
    BG_EACH(const char *, key, keys)
        node = cJSON_GetObjectItemCaseSensitive(node, *key);
    const char *string = cJSON_GetStringValue(node);
    return string && *string ? bg_copy(arena, string) : NULL;
}

static void complete_actions(bg_service *service, bg_arena *arena)
{
    const char *kind = either(variable("GITHUB_EVENT_NAME"), "");
    const char *ref = either(variable("GITHUB_REF"), ""), *path = variable("GITHUB_EVENT_PATH");
    cJSON *event = NULL;
    bg_error err;
    bool unreadable = path && read_event(&event, arena, path, &err) < 0;

    service->default_branch = string_at(arena, event, "repository.default_branch");
    service->target_branch =
        either(service->target_branch, string_at(arena, event, "pull_request.base.ref"));
    service->target_commit = commit_id(string_at(arena, event, "pull_request.base.sha"));
    service->source_commit = commit_id(string_at(arena, event, "pull_request.head.sha"));
    service->merged |= !*ref && bg_equal(kind, "pull_request");
    service->builds_target = bg_equal(kind, "pull_request_target");
    /* A queue's branch is gh-readonly-queue/TARGET/pr-NUMBER-BASE. */
    if (bg_equal(kind, "merge_group") || bg_after(ref, "refs/heads/gh-readonly-queue/")) {
        const char *base = string_at(arena, event, "merge_group.base_sha");
        const char *hyphen = strrchr(ref, '-');
        service->merged = true;
        service->merged_onto = commit_id(either(base, hyphen ? hyphen + 1 : NULL));
    } else if (bg_equal(kind, "push")) {
        service->before = commit_id(string_at(arena, event, "before"));
        service->forced = cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(event, "forced"));
        service->before_unknown = unreadable ? bg_copy(arena, err.message) : NULL;
    }
    cJSON_Delete(event);
}

/* `request` is an address or a name that ends in the request's number, after `separator`. */
static const char *merge_ref(bg_arena *arena, const char *folder, const char *request,
                             char separator)
{
    const char *end = request ? strrchr(request, separator) : NULL;
    unsigned long number = end ? strtoul(end + 1, NULL, 10) : 0;
    return number ? bg_format(arena, "refs/%s/%lu/merge", folder, number) : NULL;
}

static void complete_gitlab(bg_service *service, bg_arena *arena)
{
    const char *kind = variable("CI_MERGE_REQUEST_EVENT_TYPE");
    service->merged = bg_equal(kind, "merged_result") || bg_equal(kind, "merge_train");
    service->merged_onto = service->merged ? service->target_commit : NULL;
    service->merge_base = commit_id(variable("CI_MERGE_REQUEST_DIFF_BASE_SHA"));
    if (!service->target_branch)
        service->merge_ref =
            merge_ref(arena, "merge-requests", variable("CI_OPEN_MERGE_REQUESTS"), '!');
}

/*
 * Jenkins merges the target into the request, so the first parent is the request's tip and not the
 * base. `merged` therefore stays false, and the base is found as the merge-base with the target.
 */
static void complete_jenkins(bg_service *service, bg_arena *arena)
{
    (void)arena;
    if (service->branch && !variable("BRANCH_NAME"))
        service->branch = either(bg_after(service->branch, "origin/"), service->branch);
    service->default_branch = is_on("BRANCH_IS_PRIMARY") ? service->branch : NULL;
    service->target_remote = "upstream";
    /* On a rebuild the previous commit is this one, which would leave nothing to compare. */
    if (!service->before || bg_equal(service->before, service->commit))
        service->before = commit_id(variable("GIT_PREVIOUS_SUCCESSFUL_COMMIT"));
}

/* A pull request's pipeline counts as one of its target branch, and so may be the previous one. */
static void complete_woodpecker(bg_service *service, bg_arena *arena)
{
    (void)arena;
    if (bg_after(either(variable("CI_PREV_PIPELINE_EVENT"), ""), "pull_request"))
        service->before = NULL;
}

static void complete_circleci(bg_service *service, bg_arena *arena)
{
    service->merge_ref = merge_ref(arena, "pull", variable("CIRCLE_PULL_REQUEST"), '/');
}

/* This names the variables that a service sets. Of several names, the first that is set counts. */
typedef struct {
    const char *name;
    const char *signs[2]; /* two ways to detect it: variables that are all on, or NAME=VALUE */
    const char *commit, *default_branch;
    const char *ref; /* a full name, such as refs/heads/main or refs/pull/1/merge */
    const char *branch, *tag, *before, *previous_build;
    const char *target_branch, *target_commit, *source_commit, *merged_onto;
    const char *full_history;
    bool reuses_clones;
    void (*complete)(bg_service *service, bg_arena *arena); /* This fills in the other fields. */
} known_service;

#define ACTIONS                                                                      \
    .commit = "GITHUB_SHA", .ref = "GITHUB_REF", .target_branch = "GITHUB_BASE_REF", \
    .full_history = "`fetch-depth: 0` for actions/checkout", .complete = complete_actions

/* Forgejo and Gitea also set GitHub's sign, so they come before it. */
static const known_service services[] = {
    {.name = "Forgejo", .signs = {"FORGEJO_ACTIONS"}, ACTIONS},
    {.name = "Gitea", .signs = {"GITEA_ACTIONS"}, ACTIONS},
    {.name = "GitHub", .signs = {"GITHUB_ACTIONS"}, ACTIONS},
    {
        .name = "GitLab",
        .signs = {"GITLAB_CI"},
        .commit = "CI_COMMIT_SHA",
        .default_branch = "CI_DEFAULT_BRANCH",
        .branch = "CI_COMMIT_BRANCH",
        .before = "CI_COMMIT_BEFORE_SHA",
        .target_branch =
            "CI_MERGE_REQUEST_TARGET_BRANCH_NAME CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME",
        .target_commit =
            "CI_MERGE_REQUEST_TARGET_BRANCH_SHA CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_SHA",
        .source_commit = "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA",
        .full_history = "`GIT_DEPTH: 0`",
        .complete = complete_gitlab,
    },
    {
        .name = "Jenkins",
        .signs = {"JENKINS_URL", "JENKINS_HOME BUILD_NUMBER"},
        .commit = "GIT_COMMIT",
        .branch = "BRANCH_NAME GIT_BRANCH",
        .tag = "TAG_NAME",
        .previous_build = "GIT_PREVIOUS_COMMIT",
        .target_branch = "CHANGE_TARGET ghprbTargetBranch",
        .full_history = "the checkout to be neither shallow nor of one branch",
        .complete = complete_jenkins,
    },
    {
        .name = "Azure Pipelines",
        .signs = {"TF_BUILD"},
        .commit = "BUILD_SOURCEVERSION",
        .ref = "BUILD_SOURCEBRANCH",
        .target_branch = "SYSTEM_PULLREQUEST_TARGETBRANCH",
        .source_commit = "SYSTEM_PULLREQUEST_SOURCECOMMITID",
        .full_history = "`fetchDepth: 0` for the checkout",
    },
    {
        .name = "Bitbucket",
        .signs = {"BITBUCKET_BUILD_NUMBER", "BITBUCKET_COMMIT"},
        .commit = "BITBUCKET_COMMIT",
        .branch = "BITBUCKET_BRANCH",
        .target_branch = "BITBUCKET_PR_DESTINATION_BRANCH",
        .target_commit = "BITBUCKET_PR_DESTINATION_COMMIT",
    },
    {
        .name = "Buildkite",
        .signs = {"BUILDKITE"},
        .commit = "BUILDKITE_COMMIT",
        .default_branch = "BUILDKITE_PIPELINE_DEFAULT_BRANCH",
        .branch = "BUILDKITE_BRANCH",
        .tag = "BUILDKITE_TAG",
        .target_branch = "BUILDKITE_PULL_REQUEST_BASE_BRANCH",
        .merged_onto = "BUILDKITE_MERGE_QUEUE_BASE_COMMIT",
        .reuses_clones = true,
    },
    {
        .name = "CircleCI",
        .signs = {"CIRCLECI"},
        .commit = "CIRCLE_SHA1",
        .branch = "CIRCLE_BRANCH",
        .tag = "CIRCLE_TAG",
        .full_history = "`method: full` for the checkout",
        .complete = complete_circleci,
    },
    {
        .name = "Woodpecker",
        .signs = {"CI=woodpecker"},
        .commit = "CI_COMMIT_SHA",
        .default_branch = "CI_REPO_DEFAULT_BRANCH",
        .branch = "CI_COMMIT_BRANCH",
        .tag = "CI_COMMIT_TAG",
        .previous_build = "CI_PREV_COMMIT_SHA",
        .target_branch = "CI_COMMIT_TARGET_BRANCH",
        .complete = complete_woodpecker,
    },
};

static bool has_sign(bg_arena *arena, const char *sign)
{
    if (!sign)
        return false;
    bg_strings setting = bg_split(arena, sign, '='), names = bg_split(arena, sign, ' ');
    if (setting.count == 2)
        return bg_equal(variable(setting.items[0]), setting.items[1]);
    BG_EACH(const char *, name, names)
        if (!is_on(*name))
            return false;
    return true;
}

static bg_service read_variables(const known_service *known, bg_arena *arena)
{
    const char *ref = either(variable(known->ref), "");
    const char *branch = either(variable(known->branch), bg_after(ref, "refs/heads/"));
    bg_service service = {
        .name = known->name,
        .automated = true,
        .full_history = known->full_history,
        .reuses_clones = known->reuses_clones,
        .commit = commit_id(variable(known->commit)),
        .default_branch = variable(known->default_branch),
        .target_branch = branch_name(variable(known->target_branch)),
        .target_commit = commit_id(variable(known->target_commit)),
        .source_commit = commit_id(variable(known->source_commit)),
        .merged = bg_after(ref, "refs/pull/") && bg_ends_with(ref, "/merge"),
        .merged_onto = commit_id(variable(known->merged_onto)),
        .branch = variable(known->tag) ? NULL : branch,
        .before = commit_id(variable(either(known->before, known->previous_build))),
        .before_was_built = known->previous_build != NULL,
    };
    if (known->complete)
        known->complete(&service, arena);
    return service;
}

bg_service bg_service_from_environment(bg_arena *arena)
{
    for (const known_service *known = services; known < services + BG_COUNT(services); known++)
        if (has_sign(arena, known->signs[0]) || has_sign(arena, known->signs[1]))
            return read_variables(known, arena);
    return (bg_service){.automated = is_on("CI")};
}
