#include "check/arms/toolchain.h"

#include "core/util/secrets.h"
#include "core/util/units.h"
#include "runner/environment.h"

bg_job bg_suite_job(const bg_session *session, const bg_suite_file *suite,
                    const bg_command *command, const char *root)
{
    return (bg_job){
        .argv = command->argv,
        .environment =
            bg_environment_for(session->arena, session->host.environment, root, root, suite->env),
        .folder = root,
    };
}

static int run_captured(bg_execution *out, bg_session *session, const bg_suite_file *suite,
                        const bg_command *command, bg_error *err)
{
    bg_job job = bg_suite_job(session, suite, command, session->project.root);
    job.capture = true;
    /* A fingerprint only prints versions, so one that takes this long has hung. */
    job.timeout = 120 * BG_SECOND;
    return bg_launch_once(out, session->arena, &session->host, &job, err);
}

int bg_platform_of(bg_platform *out, bg_session *session, const bg_suite_file *suite, bg_error *err)
{
    *out = (bg_platform){.machine = session->machine};
    if (!suite->fingerprint.text)
        return 0;
    bg_execution outcome;
    if (run_captured(&outcome, session, suite, &suite->fingerprint, err) < 0)
        return -1;
    if (outcome.failure)
        return bg_fail(err, "the fingerprint `%s` %s; mend it in the suite%s%s",
                       suite->fingerprint.text, outcome.failure, outcome.tail ? "\n" : "",
                       outcome.tail ? outcome.tail : "");

    /* Some tools print their version on stderr. It may be private, so only its hash is saved. */
    bg_arena *arena = session->arena;
    out->fingerprint = outcome.captured.size ? outcome.captured.data : outcome.tail;
    uint64_t hash = bg_hash(0, out->fingerprint);
    out->machine.fingerprint = bg_format(arena, "%08x", (uint32_t)(hash ^ hash >> 32));
    out->machine.name = bg_format(arena, "%s-%s", out->machine.name, out->machine.fingerprint);
    return 0;
}

/* These differ from one terminal or CI job to the next, and say nothing about what to build. */
static bool is_incidental(const char *variable)
{
    static const char *const beginnings[] = {
        /* Shells, terminals and sessions. */
        "PWD=", "OLDPWD=", "SHLVL=", "_=", "TERM",
        "COLORTERM=", "COLUMNS=", "LINES=", "HOSTNAME=", "TMPDIR=", "SSH_", "TMUX",
        "WINDOWID=", "XDG_SESSION_", "DBUS_", "VSCODE_", "GIT_",
        "INVOCATION_ID=", "JOURNAL_STREAM=", "SYSTEMD_EXEC_PID=", "BENCHGATE_",
        /* GitHub, GitLab, Forgejo and Woodpecker. */
        "GITHUB_", "RUNNER_", "ACTIONS_", "GITLAB_", "FORGEJO_", "CI_COMMIT_", "CI_JOB_",
        "CI_PIPELINE_", "CI_MERGE_REQUEST_", "CI_OPEN_MERGE_", "CI_RUNNER_", "CI_CONCURRENT_",
        "CI_NODE_", "CI_PROJECT_", "CI_BUILDS_DIR=", "CI_STEP_", "CI_WORKFLOW_", "CI_PREV_",
        /* Jenkins and Azure. */
        "JENKINS_", "HUDSON_", "JOB_", "CHANGE_", "RUN_DISPLAY_", "RUN_CHANGES_", "RUN_TESTS_DISP",
        "RUN_ARTIFACTS_", "BRANCH_NAME=", "EXECUTOR_NUMBER=", "NODE_NAME=", "WORKSPACE",
        "BUILD_ID=", "BUILD_NUMBER=", "BUILD_URL=", "BUILD_TAG=", "BUILD_DISPLAY_", "BUILD_BUILD",
        "BUILD_SOURCE", "BUILD_REQUESTED", "BUILD_QUEUED", "BUILD_CONTAINER",
        "BUILD_REASON=", "SYSTEM_JOB", "SYSTEM_PLAN", "SYSTEM_TASK", "SYSTEM_TIMELINE",
        "SYSTEM_PIPELINE", "SYSTEM_PULLREQUEST_", "AGENT_", "VSTS_",
        /* The other services. */
        "BUILDKITE_", "CIRCLE_", "BITBUCKET_", "DRONE_"};
    for (size_t i = 0; i < BG_COUNT(beginnings); i++)
        if (bg_after(variable, beginnings[i]))
            return true;
    /* Secrets such as tokens change with each job. A build that stores one is not cached. */
    return bg_strings_have(bg_secret_settings(), variable);
}

uint64_t bg_environment_hash(bg_session *session, const bg_platform *platform,
                             const bg_suite_file *suite)
{
    bg_arena *arena = session->arena;
    bg_strings environment = bg_suite_job(session, suite, &suite->build, "/").environment;
    /* The key has the real CPU, whatever --machine says, since -march=native builds for it. */
    uint64_t hash = bg_hash(bg_hash(0, session->machine.cpu), platform->fingerprint);
    BG_EACH(const char *, variable, environment)
        hash += is_incidental(*variable) ? 0 : bg_hash(0, *variable);
    /* The build's program is found on PATH before observing starts, so the key includes it. */
    const char *program = suite->build.text ? suite->build.argv.items[0] : "/";
    return bg_hash(hash, bg_find_program(arena, environment, "/", program));
}
