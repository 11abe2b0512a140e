/* Finds merge-bases and ancestors. libgit2 1.5's own walks fail where a shallow clone ends. */
#include "core/util/map.h"
#include "project/git/internal.h"

/*
 * A commit's marks say which of the two starting commits reach it, and whether it is an ancestor of
 * a common ancestor, and so cannot be the best one.
 */
enum { FROM_ONE = 1, FROM_OTHER = 2, FROM_BOTH = 3, SUPERSEDED = 4 };

typedef struct {
    bg_commit_header header;
    const char *id;
    unsigned marks;
    bool queued;
} node;

/* A search spreads marks from both starting commits to their ancestors, newest first. */
typedef struct {
    bg_repo *repo;
    bg_arena *arena;
    bg_map index;
    BG_LIST(node *) nodes, common;
    BG_LIST(node *) queue; /* about one commit for each open branch, oldest first */
} search;

/* Among commits of the same second, the first to be queued is the first to be taken. */
static void enqueue(search *walk, node *commit)
{
    commit->queued = true;
    BG_PUSH(walk->arena, &walk->queue, commit);
    node **queue = walk->queue.items;
    size_t at = walk->queue.count - 1;
    for (; at && queue[at - 1]->header.time >= commit->header.time; at--)
        queue[at] = queue[at - 1];
    queue[at] = commit;
}

static bool has_candidate(const search *walk)
{
    BG_EACH(node *, commit, walk->queue)
        if (!((*commit)->marks & SUPERSEDED))
            return true;
    return false;
}

/* Returns NULL if the walk has not reached the commit, or a shallow clone lacks it. */
static node *node_of(const search *walk, const git_oid *id)
{
    size_t position;
    bool known = walk->nodes.count && bg_map_get(&walk->index, bg_hex(walk->arena, id), &position);
    return known ? walk->nodes.items[position] : NULL;
}

static int mark(search *walk, const git_oid *id, unsigned marks, bg_error *err)
{
    node *commit = node_of(walk, id);
    if (!commit) {
        commit = BG_NEW(walk->arena, node, 1);
        if (bg_read_header(&commit->header, walk->arena, walk->repo, id, err) < 0)
            return bg_shallow_clone_lacks(walk->repo, id) ? 0 : -1;
        commit->id = bg_hex(walk->arena, id);
        bg_map_put(walk->arena, &walk->index, commit->id, walk->nodes.count);
        BG_PUSH(walk->arena, &walk->nodes, commit);
    }
    if ((commit->marks & marks) == marks)
        return 0;
    commit->marks |= marks;
    if (!commit->queued)
        enqueue(walk, commit);
    return 0;
}

static int mark_ancestors(search *walk, const char *one, const char *other, bg_error *err)
{
    bg_commit_header first, second;
    if (bg_find_header(&first, walk->repo, one, err) < 0 ||
        bg_find_header(&second, walk->repo, other, err) < 0 ||
        mark(walk, &first.id, FROM_ONE, err) < 0 || mark(walk, &second.id, FROM_OTHER, err) < 0)
        return -1;
    while (walk->queue.count && has_candidate(walk)) {
        node *commit = walk->queue.items[--walk->queue.count];
        commit->queued = false;
        unsigned marks = commit->marks;
        if (marks == FROM_BOTH) {
            BG_PUSH(walk->arena, &walk->common, commit);
            marks |= SUPERSEDED;
        }
        BG_EACH(const git_oid, parent, commit->header.parents)
            if (mark(walk, parent, marks, err) < 0)
                return -1;
    }
    return 0;
}

/* Lists the best common ancestors, newest first. Skewed clocks can let in their ancestors too. */
static int common_ancestors(bg_strings *out, bg_repo *repo, const char *one, const char *other,
                            bg_error *err)
{
    *out = (bg_strings){0};
    search walk = {.repo = repo, .arena = bg_arena_child(repo->arena)};
    int status = mark_ancestors(&walk, one, other, err);
    BG_EACH(node *, commit, walk.common)
        if (!((*commit)->marks & SUPERSEDED))
            BG_PUSH(repo->arena, out, bg_copy(repo->arena, (*commit)->id));
    bg_arena_free(walk.arena);
    return status;
}

int bg_is_ancestor(bool *out, bg_repo *repo, const char *ancestor, const char *commit,
                   bg_error *err)
{
    bg_strings common;
    if (common_ancestors(&common, repo, ancestor, commit, err) < 0)
        return -1;
    *out = bg_strings_have(common, ancestor);
    return 0;
}

int bg_merge_base(const char **out, bg_repo *repo, const char *one, const char *other,
                  bg_error *err)
{
    bg_strings common;
    if (common_ancestors(&common, repo, one, other, err) < 0)
        return -1;
    *out = NULL;
    BG_EACH(const char *, candidate, common) {
        bool better = true;
        if (*out && bg_is_ancestor(&better, repo, *out, *candidate, err) < 0)
            return -1;
        if (better)
            *out = *candidate;
    }
    return 0;
}

/*
 * Lists bad's first parents, newest first, until `good` or a commit that does not descend from it.
 */
static int follow_first_parents(bg_strings *out, bool *met, bg_repo *repo, const char *good,
                                const char *bad, bg_error *err)
{
    bg_commit start, commit = {.parent = bad};
    if (bg_repo_commit(&start, repo, good, err) < 0)
        return -1;
    /*
     * A commit older than `good` suggests that the walk has passed it, but dates can be wrong. The
     * real check is slow, so the distance between checks doubles.
     */
    size_t next_check = 0;
    for (bool contains = true; contains && bg_repo_has(repo, commit.parent);) {
        if ((*met = bg_equal(commit.parent, good)))
            break;
        if (bg_repo_commit(&commit, repo, commit.parent, err) < 0)
            return -1;
        BG_PUSH(repo->arena, out, commit.id);
        if (commit.time < start.time && out->count > next_check) {
            next_check = 2 * out->count;
            if (bg_is_ancestor(&contains, repo, good, commit.id, err) < 0)
                return -1;
        }
    }
    return 0;
}

/* The descendants of `good` come first in the list, so a binary search finds where they end. */
static int keep_descendants(bg_strings *line, bg_repo *repo, const char *good, bg_error *err)
{
    size_t low = 0;
    while (low < line->count) {
        size_t middle = low + (line->count - low) / 2;
        bool contains = false;
        if (bg_is_ancestor(&contains, repo, good, line->items[middle], err) < 0)
            return -1;
        if (contains)
            low = middle + 1;
        else
            line->count = middle;
    }
    return 0;
}

int bg_repo_first_parents(bg_strings *out, bg_repo *repo, const char *good, const char *bad,
                          bg_error *err)
{
    bg_strings line = {0};
    bool met = false;
    if (follow_first_parents(&line, &met, repo, good, bad, err) < 0 ||
        (!met && keep_descendants(&line, repo, good, err) < 0))
        return -1;
    if (!met && !line.count && repo->shallow)
        return bg_fail(err, "this shallow clone shows no way from %s to %s; %s",
                       bg_short_commit(repo->arena, good), bg_short_commit(repo->arena, bad),
                       bg_advise_fetch(repo, "--unshallow", ""));
    if (!met && !line.count)
        return bg_fail(err, "%s is not an ancestor of %s; name a commit from its history",
                       bg_short_commit(repo->arena, good), bg_short_commit(repo->arena, bad));
    *out = (bg_strings){0};
    while (line.count)
        BG_PUSH(repo->arena, out, line.items[--line.count]);
    return 0;
}

static bool merges_trunk(const search *walk, const node *commit)
{
    for (size_t i = 1; i < commit->header.parents.count; i++) {
        const node *parent = node_of(walk, &commit->header.parents.items[i]);
        if (parent && (parent->marks & FROM_OTHER))
            return true;
    }
    return false;
}

/* Moves the commits of `newest_first` into a new stretch, which is dropped if it has only one. */
static void end_stretch(bg_stretches *out, bg_arena *arena, bg_strings *newest_first)
{
    bg_strings stretch = {0};
    while (newest_first->count)
        BG_PUSH(arena, &stretch, bg_copy(arena, newest_first->items[--newest_first->count]));
    if (stretch.count > 1)
        BG_PUSH(arena, out, stretch);
}

int bg_repo_branch(bg_stretches *out, bg_repo *repo, const char *tip, const char *trunk,
                   bg_error *err)
{
    search walk = {.repo = repo, .arena = bg_arena_child(repo->arena)};
    bg_commit_header start;
    bg_strings line = {0};
    int status = bg_find_header(&start, repo, tip, err);
    if (status == 0)
        status = mark_ancestors(&walk, tip, trunk, err);
    for (const node *commit = status == 0 ? node_of(&walk, &start.id) : NULL; commit;) {
        BG_PUSH(walk.arena, &line, commit->id);
        if ((commit->marks & FROM_OTHER) || !commit->header.parents.count)
            break;
        if (merges_trunk(&walk, commit))
            end_stretch(out, repo->arena, &line);
        commit = node_of(&walk, commit->header.parents.items);
    }
    end_stretch(out, repo->arena, &line);
    bg_arena_free(walk.arena);
    return status;
}
