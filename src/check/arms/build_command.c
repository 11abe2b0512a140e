/* Runs and observes a suite's `build` command, and reports how it failed. */
#include <inttypes.h>
#include <string.h>

#include "check/arms/build.h"
#include "check/arms/reuse.h"
#include "check/cache/privacy.h"
#include "core/util/file.h"
#include "os/files.h"
#include "runner/failures.h"

/* This key of the manifest holds the time at which a build that used a server began. */
#define FETCHED "fetched"

static int launch_build(bg_execution *outcome, bg_observation *seen, const bg_build *build,
                        bg_session *session, const char *root, bg_error *err)
{
    bg_job job = bg_suite_job(session, build->suite, &build->suite->build, root);
    job.environment = bg_environment_apart(session->arena, job.environment, build->checkout);
    /* A build may call on benchgate itself, which need not be on the PATH. */
    const char *self = bg_format(session->arena, "BENCHGATE_PROGRAM=%s",
                                 bg_path_resolve(session->arena, BG_OWN_PROGRAM));
    job.environment =
        bg_environment_with(session->arena, job.environment, (bg_strings){&self, 1, 0});
    job.observation = seen;
    return bg_launch_once(outcome, session->arena, &session->host, &job, err);
}

/* A local server can read the tree unseen. A remote one gets only what the build has read. */
static const char *doubt_about(const bg_observation *seen)
{
    const char *doubt = bg_why_uses_incomplete(seen);
    return doubt ? doubt : seen->connects_locally ? "it talks to a server on this machine" : NULL;
}

int bg_run_build_command(bg_build *build, bg_session *session, const char *root, bool in_full,
                         bg_error *err)
{
    bg_arena *arena = session->arena;
    const char *command = build->suite->build.text;
    build->root = root;
    build->failure = NULL;
    if (!command)
        return 0;

    bg_execution outcome;
    bg_observation seen;
    build->began = bg_next_file_time();
    /* A build in the cache that is killed, say for lack of memory, gets a second try. */
    for (int tries = build->checkout.tree ? 2 : 1; tries > 0; tries--) {
        seen =
            (bg_observation){.call_limit = in_full ? SIZE_MAX / 2 : 1, .tools = bg_exact_tools()};
        if (launch_build(&outcome, &seen, build, session, root, err) < 0)
            return -1;
        if (!bg_was_killed(outcome.status))
            break;
    }
    build->ended = bg_next_file_time();
    build->output = outcome.tail;
    build->footprint = (bg_footprint){.doubt = doubt_about(&seen)};
    bg_footprint_add(&build->footprint, arena, seen.uses);
    if (build->slot.folder && bg_why_uses_incomplete(&seen))
        bg_slot_remember(&build->slot, BG_UNPROVEN, bg_why_uses_incomplete(&seen));
    if (build->slot.folder && seen.uses_server)
        bg_slot_remember(&build->slot, FETCHED, bg_format(arena, "%" PRId64, build->began));
    build->endings = bg_relative_child_exits(arena, seen.endings, root);
    if (outcome.failure) {
        build->failure = bg_format(arena, "`%s` %s", command, outcome.failure);
        build->root = NULL;
    }
    bool any_failed = outcome.failure;
    BG_EACH(const bg_child_exit, ending, seen.endings)
        any_failed |= ending->status != 0;
    return any_failed ? bg_check_space(root, outcome.tail, err) : 0;
}

bool bg_fetched_before(const bg_build *build, int64_t time)
{
    bg_strings times = bg_slot_recall(&build->slot, FETCHED);
    return times.count && strtoimax(*times.items, NULL, 10) < time;
}

int bg_build_again(const bg_build *build, bg_session *session, bg_error *err)
{
    bg_execution outcome;
    return build->suite->build.text ? launch_build(&outcome, NULL, build, session, build->root, err)
                                    : 0;
}

int bg_build_error(const bg_build *build, const char *role, const char *advice, bg_error *err)
{
    enum { QUOTED = 3000 }; /* An error quotes at most this many bytes of the output's end. */
    const char *output = build->output ? build->output : "";
    size_t size = strlen(output);
    return bg_fail(err, "%s does not build: %s. %s%s%s", role, build->failure, advice,
                   size ? "\n" : "", size > QUOTED ? output + size - QUOTED : output);
}
