/* Finds an arm that uses another arm's server, or files in another arm's tree. */
#include <string.h>

#include "check/cache/copy.h"
#include "check/fairness/inspection.h"
#include "check/plan/base_match.h"
#include "core/util/file.h"
#include "os/files.h"
#include "os/processes.h"
#include "os/sockets.h"

static bool uses_socket(const bg_activity *arm, const char *name)
{
    return bg_strings_have(arm->setup.addresses, name) || bg_strings_have(arm->run.addresses, name);
}

static bool uses_any_socket(const bg_activity *arm)
{
    return arm->setup.addresses.count || arm->run.addresses.count;
}

static bool was_started_by(const bg_activity *arm, pid_t server)
{
    return bg_descends_from(server, arm->launcher) ||
           (arm->service && bg_descends_from(server, arm->service));
}

static bool was_started_from_working_tree(const bg_inspection *in, pid_t server)
{
    return bg_working_path(in, bg_process_program(in->arena, server)) ||
           bg_working_path(in, bg_process_folder(in->arena, server));
}

const char *bg_find_shared_socket(const bg_inspection *in, size_t arm)
{
    const bg_activity *head = &in->activities[BG_HEAD], *other = &in->activities[arm];
    if (!uses_any_socket(head) && !uses_any_socket(other))
        return NULL;
    const bg_benchmark *benchmark = in->benchmarks[BG_HEAD].benchmark;
    bg_listeners listeners = bg_find_listeners(in->arena);
    BG_EACH(const bg_listener, each, listeners) {
        bool is_heads = was_started_by(head, each->process);
        bool is_others = was_started_by(other, each->process);
        if (!uses_socket(is_others ? head : other, each->name))
            continue;
        /* A daemon that `run` leaves behind may be a build tool's, which keeps projects apart. */
        if ((is_heads || is_others) &&
            (benchmark->setup.text || benchmark->prepare.text || head->service))
            return bg_format(in->arena,
                             "head and %s share %s, so both would measure one server; start it "
                             "with `service`, on $BENCHGATE_PORT",
                             bg_arm_name(arm), each->name);
        if (is_heads || is_others || was_started_from_working_tree(in, each->process))
            bg_warn_of_same_code(
                in, bg_format(in->arena,
                              "reaches one server on %s from every version; if that is the "
                              "project's, start it with `service`, on $BENCHGATE_PORT",
                              each->name));
    }
    return NULL;
}

/* If the path lies in a tree other than the reader's, returns it from that tree's top. */
static const char *foreign_path(const bg_inspection *in, size_t reader, size_t other,
                                const char *path)
{
    if (bg_own_path(in, reader, path))
        return NULL;
    const char *inside = bg_own_path(in, other, path);
    if (!inside && in->arms->requests[reader].commit)
        inside = bg_working_path(in, path);
    return inside && !bg_path_within(inside, ".git") ? inside : NULL;
}

static const char *find_borrowed(const bg_inspection *in, size_t reader, size_t other,
                                 const bg_observation *seen)
{
    bg_arena *arena = in->arena;
    const char *harmless = NULL;
    BG_EACH(const bg_input, input, seen->inputs) {
        const char *path = bg_source_of(arena, input->path);
        const char *inside = foreign_path(in, reader, other, path);
        const char *own = inside ? bg_path(arena, bg_tree_of(in, reader), inside) : NULL;
        /* Tools look for settings in every folder above, which may include the working tree. */
        if (!own || bg_has_read(&in->activities[reader], own) || bg_is_bookkeeping(inside))
            continue;
        const char *remedy = bg_ends_with(path, ".py")
                                 ? "if that is an editable install, set PYTHONPATH in `env` from "
                                   "${BENCHGATE_ROOT}, or make a virtualenv in `build`"
                                 : "write its path from the project root, or from $BENCHGATE_ROOT";
        if (bg_exists(own) &&
            !bg_same_content(arena, own, bg_path(arena, bg_tree_of(in, other), inside)))
            return bg_format(
                arena, "%s uses %s from %s, and not its own; %s", bg_arm_name(reader), inside,
                bg_working_path(in, path) ? "the working tree" : bg_arm_name(other), remedy);
        /* Data that git does not track is the same for all, however it is reached. */
        if (!harmless && (bg_exists(own) || (input->executed && !bg_is_hidden(inside))))
            harmless = bg_format(arena, "uses one %s in every version; %s", inside, remedy);
    }
    if (harmless)
        bg_warn_of_same_code(in, harmless);
    return NULL;
}

/* Lists what a build read from head's tree, as when it installs from an absolute path. */
static bg_observation inputs_of_build(const bg_inspection *in, size_t arm)
{
    const bg_footprint *build = &in->arms->builds[arm].footprint;
    bg_observation seen = {0};
    BG_EACH(const bg_use, use, build->table.uses) {
        const char *inside = use->how & BG_READ ? foreign_path(in, arm, BG_HEAD, use->path) : NULL;
        if (inside && !bg_use_find(&build->table, bg_path(in->arena, bg_tree_of(in, arm), inside)))
            BG_PUSH(in->arena, &seen.inputs, (bg_input){.path = use->path});
    }
    return seen;
}

const char *bg_find_borrowed_file(const bg_inspection *in, size_t arm)
{
    const size_t readers[] = {arm, BG_HEAD};
    bg_observation build = inputs_of_build(in, arm);
    const char *found = find_borrowed(in, arm, BG_HEAD, &build);
    for (size_t i = 0; i < BG_COUNT(readers) && !found; i++) {
        const bg_activity *activity = &in->activities[readers[i]];
        found = find_borrowed(in, readers[i], readers[!i], &activity->run);
        found = found ? found : find_borrowed(in, readers[i], readers[!i], &activity->setup);
    }
    return found;
}

static bool uses_own_files(const bg_inspection *in, size_t arm, const bg_observation *seen)
{
    const char *built = in->activities[arm].folder;
    BG_EACH(const bg_input, input, seen->inputs)
        if (bg_own_path(in, arm, input->path) ||
            (built && input->executed && bg_path_within(input->path, built)))
            return true;
    return false;
}

/* Returns a program that came neither with the system nor with the arm, or NULL. */
static const char *find_outside_program(const bg_inspection *in, bool linked_only)
{
    const char *top = bg_repo_root(in->session->project.repo);
    BG_EACH(const bg_input, input, in->activities[BG_BASE].run.inputs) {
        const char *path = input->path;
        if (!input->executed || bg_own_path(in, BG_BASE, path) || bg_working_path(in, path))
            continue;
        if (linked_only ? bg_path_within(path, top) && !bg_is_installed(in->arena, top, path)
                        : bg_path_within(path, "/usr/local") ||
                              !(bg_path_within(path, "/usr") || bg_path_within(path, "/bin")))
            return path;
    }
    return NULL;
}

static const char *find_sign_of_one_version(const bg_inspection *in)
{
    const bg_activity *base = &in->activities[BG_BASE];
    const char *program = find_outside_program(in, true);
    if (program)
        return bg_format(in->arena, "runs %s through `link`; let each version build its own",
                         program);
    if (base->service || uses_own_files(in, BG_BASE, &base->setup) ||
        uses_own_files(in, BG_BASE, &base->run) ||
        !bg_equal(bg_work_of(in->arena, in->benchmarks[BG_HEAD].benchmark),
                  bg_work_of(in->arena, in->benchmarks[BG_BASE].benchmark)))
        return NULL;
    BG_EACH(const bg_input, input, base->run.inputs)
        if (bg_working_path(in, input->path))
            return NULL; /* find_borrowed() warns of this. */
    const char *used =
        base->run.addresses.count ? base->run.addresses.items[0] : find_outside_program(in, false);
    if (used)
        return bg_format(
            in->arena,
            "uses %s, and no file of its own version; let `build` or `service` provide it", used);
    return in->arms->builds[BG_BASE].suite->build.text
               ? "uses no file of its own version; let `build` write inside the project"
               : NULL;
}

const char *bg_find_changed_lock(const bg_inspection *in)
{
    BG_EACH(const char *, file, in->arms->changes.files) {
        const char *name = bg_path_name(*file);
        if (bg_ends_with(name, ".lock") || strstr(name, "-lock.") || bg_after(name, "requirements"))
            return *file;
    }
    return NULL;
}

/*
 * Packages in the working tree have head's versions, even when the base uses them. A build that
 * reads its own lock file is taken to install what differs.
 */
static const char *find_linked_packages(const bg_inspection *in)
{
    const char *top = bg_repo_root(in->session->project.repo), *lock = bg_find_changed_lock(in);
    const bg_use *use = lock ? bg_use_find(&in->arms->builds[BG_BASE].footprint.table,
                                           bg_path(in->arena, bg_tree_of(in, BG_BASE), lock))
                             : NULL;
    if (!lock || (use && use->how & BG_READ))
        return NULL;
    BG_EACH(const bg_input, input, in->activities[BG_BASE].run.inputs)
        if (!bg_own_path(in, BG_BASE, input->path) && bg_is_installed(in->arena, top, input->path))
            return bg_format(in->arena,
                             "uses the working tree's packages, though %s has changed; let `build` "
                             "install each version's own",
                             lock);
    return NULL;
}

void bg_warn_of_sharing(const bg_inspection *in)
{
    const bg_activity *base = &in->activities[BG_BASE];
    bool observed = base->run.calls && !base->run.incomplete && !base->setup.incomplete;
    const char *sign = find_linked_packages(in);
    if (!sign && observed && !base->failure)
        sign = find_sign_of_one_version(in);
    if (sign)
        bg_warn_of_same_code(in, sign);
    if (!base->run.calls && !base->failure && !in->benchmarks[BG_HEAD].benchmark->size)
        bg_strings_add_once(in->session->arena, &in->arms->notes,
                            "nothing shows that each version ran its own code where there was no "
                            "warm-up, or tracing was refused");
}

const char *bg_find_shared_size(const bg_inspection *in, size_t arm)
{
    const bg_arm_benchmark *head = &in->benchmarks[BG_HEAD], *other = &in->benchmarks[arm];
    if (!head->benchmark->size || !other->benchmark->size)
        return NULL;
    bg_arena *arena = in->arena;
    const char *path = bg_path_resolve(arena, bg_path(arena, head->root, head->benchmark->size));
    if (!bg_equal(path,
                  bg_path_resolve(arena, bg_path(arena, other->root, other->benchmark->size))))
        return NULL;
    return bg_format(
        arena,
        "head and %s share %s, so both would measure one version; let `build` write it "
        "inside the project, and not through `link`",
        bg_arm_name(arm), path);
}
