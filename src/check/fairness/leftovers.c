/* Finds what head used in the working tree that is no part of the change. */
#include <string.h>
#include <sys/stat.h>

#include "check/arms/checkout.h"
#include "check/fairness/inspection.h"
#include "core/util/file.h"
#include "os/files.h"

typedef struct {
    const bg_inspection *in;
    const bg_slot *base;
    bg_leftovers *out;
} search;

static bool is_in_change(const search *s, const char *path)
{
    return bg_is_changed(&s->in->arms->changes, s->in->arena, path) ||
           bg_holds_change(&s->in->arms->changes, path);
}

static bool base_has(const search *s, const char *inside)
{
    return bg_exists(bg_path(s->in->arena, s->base->tree, inside));
}

/* Whether git ignores it, this check did not make it, and the base has nothing in its place. */
static bool is_ignored(const search *s, const char *path, const char *inside)
{
    struct stat file;
    return inside && !base_has(s, inside) && !bg_is_bookkeeping(inside) &&
           lstat(path, &file) == 0 &&
           bg_changed_at(&file) < s->in->arms->working_tree->build_began &&
           !is_in_change(s, inside);
}

static void suspect(const search *s, const char *clause)
{
    if (!s->out->possible)
        s->out->possible = clause;
}

/* An input that is missing outranks any other suspicion. */
static void suspect_input(const search *s, const char *clause)
{
    if (!s->out->is_input)
        *s->out = (bg_leftovers){s->out->certain, clause, true};
}

static void suspect_ignored(const search *s, const char *inside)
{
    suspect_input(s, bg_format(s->in->arena,
                               "the working tree has %s, which git ignores and so the base lacks; "
                               "if it is an input, name it or its folder in `link`",
                               inside));
}

static bool have_same_size(const char *one, const char *other)
{
    struct stat a, b;
    return stat(one, &a) == 0 && stat(other, &b) == 0 && a.st_size == b.st_size;
}

/*
 * Python may run old bytecode without a look at its source, and then does not renew it. And where
 * Python may not write bytecode, the base would compile in every run what head need not.
 */
static bool is_unfair_bytecode(const search *s, const char *bytecode, const char *source)
{
    const bg_inspection *in = s->in;
    const char *inside = bg_working_path(in, bytecode);
    const char *theirs = bg_path(in->arena, s->base->tree, bg_working_path(in, source));
    return bg_last_changed(bytecode) < bg_last_changed(source) ||
           (inside && !base_has(s, inside) && bg_has_read(&in->activities[BG_BASE], theirs));
}

/* Notes any suspicion about the input, and returns whether the base plainly lacks it. */
static bool examine_input(const search *s, const bg_input *input)
{
    const bg_inspection *in = s->in;
    const char *path = bg_source_of(in->arena, input->path), *inside = bg_working_path(in, path);
    if (!inside || bg_is_bookkeeping(inside) ||
        input->changed >= in->arms->working_tree->build_began)
        return false;
    const char *theirs = bg_path(in->arena, s->base->tree, inside);
    const bg_inventory_entry *entry = bg_inventory_find(&s->base->inventory, inside);
    if (bg_path_within(inside, ".git")) {
        suspect(s, "it reads .git, where a checkout has less");
    } else if (!bg_is_untouched(in->arena, &s->base->inventory, s->base->tree, inside)) {
        /* The base's commands wrote it, so head's did too, in an earlier check. */
        if (!entry || entry->built || is_in_change(s, inside) ||
            bg_strings_have(in->arms->working_tree->outputs, inside))
            s->out->certain =
                bg_format(in->arena, "the working tree has %s from an earlier run", inside);
    } else if (is_ignored(s, path, inside)) {
        suspect_ignored(s, inside);
        return !bg_is_hidden(inside);
    } else if (!bg_equal(path, input->path) && is_unfair_bytecode(s, input->path, path)) {
        s->out->certain = bg_format(in->arena, "the working tree has old bytecode of %s", inside);
    } else if (entry && !entry->built && !have_same_size(path, theirs) &&
               !is_in_change(s, inside)) {
        suspect(s, bg_format(in->arena,
                             "git takes the working tree's %s for unchanged, though it differs "
                             "from a clean checkout's",
                             inside));
    }
    return false;
}

/* A subfolder matters only if the command enters it, and that is a use of its own. */
static void examine_listing(const search *s, const char *folder)
{
    const bg_inspection *in = s->in;
    bg_strings names = bg_names_in(in->arena, folder);
    BG_EACH(const char *, name, names) {
        const char *path = bg_path(in->arena, folder, *name), *inside = bg_working_path(in, path);
        if (!s->out->is_input && **name != '.' && !bg_is_folder(path) &&
            is_ignored(s, path, inside))
            suspect_ignored(s, inside);
    }
}

static void examine(const search *s, const bg_observation *seen)
{
    const bg_inspection *in = s->in;
    const char *lacking = NULL;
    BG_EACH(const bg_input, input, seen->inputs)
        if (examine_input(s, input) && !lacking)
            lacking = bg_working_path(in, bg_source_of(in->arena, input->path));
    const char *failure = in->activities[BG_BASE].failure;
    if (lacking)
        bg_arms_warn(in->arms, in->session->arena,
                     bg_format(in->arena,
                               "%s reads %s, which git ignores, so the base ran without it%s%s; "
                               "name it or its folder in `link`",
                               in->benchmarks[BG_HEAD].benchmark->family, lacking,
                               failure ? ", and there " : "", failure ? failure : ""));

    BG_EACH(const bg_use, use, seen->uses) {
        const char *inside = s->out->is_input ? NULL : bg_working_path(in, use->path);
        if (inside && use->how & BG_LISTED)
            examine_listing(s, use->path);
        else if (!S_ISDIR(use->type) && is_ignored(s, use->path, inside))
            suspect_ignored(s, inside);
    }
}

/* Whether head's run writes more than its results in the working tree, or reads much of it. */
static bool works_on_files(const bg_inspection *in)
{
    /* Looking a path up costs about as much as reading a block. */
    enum { BLOCK = 4096, MUCH = 1 << 20 };
    const bg_arm_benchmark *own = &in->benchmarks[BG_HEAD];
    const char *output = own->benchmark->output;
    output = output ? bg_path_resolve(in->arena, bg_path(in->arena, own->root, output)) : NULL;
    off_t read = 0;
    BG_EACH(const bg_use, use, in->activities[BG_HEAD].run.uses) {
        const char *inside = bg_working_path(in, use->path);
        if (!inside || (output && bg_path_within(use->path, output)))
            continue;
        struct stat file;
        bool is_data =
            use->how & BG_READ && stat(use->path, &file) == 0 && !(file.st_mode & S_IXUSR);
        read += BLOCK + (is_data ? file.st_size : 0);
        if (read >= MUCH || (use->how & BG_WRITTEN && !bg_is_bookkeeping(inside)))
            return true;
    }
    return false;
}

/* A faster disk would hide a slowdown, so this cannot wait until there is a failure to confirm. */
static void examine_disk(const search *s)
{
    const bg_inspection *in = s->in;
    const char *clause = "the working tree is on another file system than the cache";
    struct stat ours, theirs;
    if (stat(bg_tree_of(in, BG_HEAD), &ours) < 0 || stat(s->base->tree, &theirs) < 0 ||
        ours.st_dev == theirs.st_dev || in->activities[BG_BASE].failure || !works_on_files(in))
        return;
    suspect(s, clause);
    /* A copy would lack the input, and so might do none of the work. */
    if (!s->out->is_input)
        s->out->certain = clause;
    else if (!s->out->certain)
        bg_arms_warn(in->arms, in->session->arena,
                     bg_format(in->arena,
                               "%s works on files, and %s; pass --cache a folder on the same one",
                               in->benchmarks[BG_HEAD].benchmark->family, clause));
}

/* Looks for the differences between the trees that no system call shows. */
static void examine_places(const search *s)
{
    const bg_inspection *in = s->in;
    const bg_observation *run = &in->activities[BG_HEAD].run;
    bool unseen = !run->calls || (run->incomplete && !in->benchmarks[BG_HEAD].benchmark->harness);
    bg_unfetched_paths gaps = bg_checkout_gaps(s->base);
    BG_EACH(const bg_unfetched_path, gap, gaps)
        if (gap->lfs && (run->incomplete || in->arms->builds[BG_BASE].suite->build.text))
            suspect_input(s, gap->problem);
    examine_disk(s);
    if (strlen(bg_tree_of(in, BG_HEAD)) > strlen(s->base->tree))
        suspect(s, "the working tree's path is longer than the cache's");
    if (unseen)
        suspect(s, "the working tree may have files that git ignores; name any input in `link`");
}

bg_leftovers bg_find_leftovers(const bg_inspection *in)
{
    bg_leftovers found = {0};
    search s = {in, &in->arms->builds[BG_BASE].slot, &found};
    examine(&s, &in->activities[BG_HEAD].setup);
    examine(&s, &in->activities[BG_HEAD].run);
    examine_places(&s);
    return found;
}

void bg_note_outputs(const bg_inspection *in)
{
    const bg_observation *both[] = {&in->activities[BG_HEAD].setup, &in->activities[BG_HEAD].run};
    for (size_t i = 0; i < BG_COUNT(both); i++) {
        BG_EACH(const char *, path, both[i]->written) {
            const char *inside = bg_path_within(*path, bg_tree_of(in, BG_HEAD));
            if (inside && !bg_is_bookkeeping(inside) && bg_exists(*path))
                BG_PUSH(in->session->arena, &in->arms->working_tree->outputs,
                        bg_copy(in->session->arena, inside));
        }
    }
}
