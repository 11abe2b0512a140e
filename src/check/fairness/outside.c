/* Finds files outside the arms' trees that this check wrote, and that several arms use. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "check/cache/copy.h"
#include "check/fairness/inspection.h"
#include "core/util/file.h"
#include "os/files.h"

static bool has_sought(const bg_observation *seen, const char *path)
{
    BG_EACH(const bg_use, use, seen->uses)
        if (bg_equal(use->path, path))
            return true;
    return false;
}

/* Go names its cached files by their content, so its cache is safe to share. */
static bool can_hold_a_version(const bg_inspection *in, size_t arm, const char *path)
{
    const char *go_cache = getenv("GOCACHE");
    return !bg_own_path(in, arm, path) && !bg_path_within(path, "/etc") &&
           !strstr(path, "/go-build/") &&
           !(go_cache && *go_cache && bg_path_within(path, go_cache));
}

/* Whether the arms' `setup` may have made different things. */
static bool setups_differ(const bg_inspection *in, size_t arm)
{
    const bg_observation *head = &in->activities[BG_HEAD].setup;
    if (head->incomplete || !bg_equal(in->benchmarks[BG_HEAD].benchmark->setup.text,
                                      in->benchmarks[arm].benchmark->setup.text))
        return true;
    BG_EACH(const bg_input, input, head->inputs) {
        const char *path = bg_source_of(in->arena, input->path);
        const char *inside = bg_own_path(in, BG_HEAD, path);
        if (inside &&
            !bg_same_content(in->arena, path, bg_path(in->arena, bg_tree_of(in, arm), inside)))
            return true;
    }
    return false;
}

/* Finds a file from `setup` that both arms read, though it holds only one arm's version. */
static const char *find_setup_file(const bg_inspection *in, size_t arm)
{
    const bg_activity *head = &in->activities[BG_HEAD], *other = &in->activities[arm];
    BG_EACH(const bg_input, theirs, other->run.inputs) {
        const char *path = theirs->path;
        if (theirs->changed < head->began || !can_hold_a_version(in, arm, path) ||
            bg_is_bookkeeping(path) || bg_strings_have(other->run.written, path))
            continue;
        if (bg_strings_have(head->run.written, path)) {
            if (!bg_is_hidden(path) || theirs->executed)
                bg_warn_of_same_code(
                    in, bg_format(in->arena,
                                  "reads in the base what it wrote in head, %s; keep that "
                                  "inside the project",
                                  path));
            continue;
        }
        const bg_input *ours = bg_find_input(&head->run, path);
        if (!ours || !in->benchmarks[arm].benchmark->setup.text)
            continue;
        bool replaced = theirs->changed != ours->changed;
        if (replaced ? theirs->digest != ours->digest || !ours->digest
                     : bg_strings_have(head->setup.written, path))
            return path;
    }
    return NULL;
}

/* Finds a symbolic link from head's `setup` that the other arm has pointed at its own tree. */
static const char *find_setup_link(const bg_inspection *in, size_t arm)
{
    BG_EACH(const char *, path, in->activities[BG_HEAD].setup.written)
        if (*bg_link_target(in->arena, *path) &&
            bg_own_path(in, arm, bg_path_resolve(in->arena, *path)))
            return *path;
    return NULL;
}

/* `setup` may skip a file that exists, so shared files are remembered from earlier checks. */
static const char *find_known_setup_file(const bg_inspection *in, size_t arm, bg_strings known)
{
    BG_EACH(const char *, path, known)
        if (bg_find_input(&in->activities[BG_HEAD].run, *path) &&
            bg_find_input(&in->activities[arm].run, *path))
            return *path;
    return NULL;
}

const char *bg_find_shared_setup(const bg_inspection *in, size_t arm)
{
    const char *setup = in->benchmarks[BG_HEAD].benchmark->setup.text,
               *cache = in->session->settings.cache;
    const char *memo = bg_format(in->arena, "shared-%016" PRIx64,
                                 bg_hash(bg_hash(0, in->session->project.root), setup));
    const char *path = find_setup_file(in, arm);
    if (path && setups_differ(in, arm))
        bg_memo_write(in->arena, cache, memo, (bg_strings){&path, 1, 0});
    else
        path = find_setup_link(in, arm);
    if (!path && setup && in->arms->changes.files.count)
        path = find_known_setup_file(in, arm, bg_memo_read(in->arena, cache, memo));
    return path ? bg_format(in->arena,
                            "head and %s share %s, which `setup` writes, so both would measure one "
                            "version; write it inside the project, and not through `link`",
                            bg_arm_name(arm), path)
                : NULL;
}

static bool was_written_by(const bg_build *build, const bg_input *input)
{
    return input->changed >= build->began && input->changed < build->ended;
}

/* Returns the arm whose build wrote the file last, or BG_ARMS. */
static size_t find_writer(const bg_arms *arms, const bg_input *input)
{
    size_t arm = 0;
    while (arm < BG_ARMS && !was_written_by(&arms->builds[arm], input))
        arm++;
    return was_written_by(&arms->in_place, input) ? BG_HEAD : arm;
}

typedef BG_LIST(bg_input) input_list;

/* Lists the outside files that some arm's build wrote and both arms use, as they are now. */
static input_list find_products(const bg_inspection *in, size_t arm)
{
    const bg_activity *head = &in->activities[BG_HEAD], *other = &in->activities[arm];
    const bg_observation *both[] = {&other->run, &other->setup};
    input_list products = {0};
    for (size_t i = 0; i < BG_COUNT(both); i++) {
        BG_EACH(const bg_input, input, both[i]->inputs) {
            const char *path = bg_source_of(in->arena, input->path);
            if (!can_hold_a_version(in, arm, path))
                continue;
            bg_input now = {path, bg_last_changed(path), input->executed, 0};
            bool is_new = find_writer(in->arms, &now) < BG_ARMS;
            if (!(is_new || bg_strings_have(in->arms->shared_files, path)) ||
                !(bg_has_read(head, input->path) || has_sought(&head->run, path)))
                continue;
            now.digest = bg_digest_file(path, BG_INPUT_DIGESTED);
            BG_PUSH(in->arena, &products, now);
        }
    }
    return products;
}

/*
 * Builds may well fetch the same data to one place. So the arm that did not write a file last is
 * built again. Unless it then writes the same content, the file holds the other arm's version.
 */
static int try_other_build(const bg_inspection *in, size_t arm, size_t again, input_list products,
                           bg_error *err)
{
    const bg_build *builds = in->arms->builds;
    bool built = false;
    BG_EACH(const bg_input, product, products) {
        size_t writer = find_writer(in->arms, product);
        if (again != (writer == BG_HEAD ? arm : BG_HEAD))
            continue;
        /* This build ran later and left the file alone, as it would an installed dependency. */
        if (builds[again].began > product->changed) {
            if (product->executed && !bg_is_installed(in->arena, "/", product->path))
                bg_warn_of_same_code(in,
                                     bg_format(in->arena,
                                               "runs %s, which only %s's build wrote; let `build` "
                                               "write inside the project",
                                               product->path, bg_arm_name(writer)));
            continue;
        }
        if (!built && bg_build_again(&builds[again], in->session, err) < 0)
            return -1;
        built = true;
        if (bg_last_changed(product->path) == product->changed ||
            bg_digest_file(product->path, BG_INPUT_DIGESTED) != product->digest)
            bg_strings_add_once(in->session->arena, &in->arms->shared_files, product->path);
    }
    return 0;
}

static const char *find_known(const bg_inspection *in, input_list products)
{
    BG_EACH(const bg_input, product, products)
        if (bg_strings_have(in->arms->shared_files, product->path))
            return product->path;
    return NULL;
}

int bg_find_shared_product(const char **out, const bg_inspection *in, size_t arm, bg_error *err)
{
    input_list products = find_products(in, arm);
    const size_t pair[] = {BG_HEAD, arm};
    for (size_t i = 0; i < BG_COUNT(pair) && !find_known(in, products); i++)
        if (try_other_build(in, arm, pair[i], products, err) < 0)
            return -1;
    const char *path = find_known(in, products);
    *out = path ? bg_format(in->arena,
                            "head and %s share %s, which `build` writes, so both would measure one "
                            "version; build inside the project, and not through `link`",
                            bg_arm_name(arm), path)
                : NULL;
    /* The build is discarded, or the next check might build nothing and miss the sharing. */
    in->arms->builds[arm].slot.finished &= !path;
    return 0;
}
