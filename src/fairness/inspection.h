/* What the files of this folder share: a look at the arms, once each has been warmed up. */
#ifndef BG_FAIRNESS_INSPECTION_H
#define BG_FAIRNESS_INSPECTION_H

#include "arms/head.h"
#include "fairness/fairness.h"

typedef struct {
    bg_session *session;
    bg_arena *arena;
    bg_arms *arms;
    const bg_arm_benchmark *benchmarks; /* one for each arm */
    const bg_activity *activities;      /* likewise; NULL where nothing has been run */
} bg_inspection;

/* places.c */

/* The top of an arm's checkout, or of the working tree. */
const char *bg_tree_of(const bg_inspection *in, size_t arm);
/* A path from that top; NULL where it is not the arm's own, as a linked or installed file is not.
 */
const char *bg_own_path(const bg_inspection *in, size_t arm, const char *path);
/* Likewise from the top of the working tree, whether or not head was run there. */
const char *bg_working_path(const bg_inspection *in, const char *path);
/* The file that stands behind an input: for Python's bytecode, its source. */
const char *bg_source_of(bg_arena *arena, const char *path);
bool bg_is_hidden(const char *path);
const char *bg_arm_name(size_t arm);
void bg_warn_of(const bg_inspection *in, const char *clause);

/* sharing.c and outside.c. Each gives a sentence on what the arm shares with head, or NULL. */

const char *bg_find_shared_socket(const bg_inspection *in, size_t arm);
const char *bg_find_borrowed_file(const bg_inspection *in, size_t arm);
const char *bg_find_shared_size(const bg_inspection *in, size_t arm);
const char *bg_find_shared_setup(const bg_inspection *in, size_t arm);
int bg_find_shared_product(const char **out, const bg_inspection *in, size_t arm, bg_error *err);
/* A changed file that pins the versions of packages, or NULL. */
const char *bg_find_changed_lock(const bg_inspection *in);
/* Warns where the base gives no sign of having run its own code. */
void bg_warn_of_sharing(const bg_inspection *in);

/* leftovers.c */

/* How the working tree differs from a clean checkout, as far as head came into contact with it. */
typedef struct {
    const char *certain;  /* a clause on what head is sure to have run with; or NULL */
    const char *possible; /* on what may matter, with the remedy; or NULL */
    bool is_input;        /* that, which a clean copy would lack as well */
} bg_leftovers;

bg_leftovers bg_find_leftovers(const bg_inspection *in);
/* Keeps what head wrote into the working tree from being taken for the user's edits. */
void bg_note_leavings(const bg_inspection *in);

/* footprints.c */

#define BG_ALL_PROGRAMS SIZE_MAX
/* What an arm's `setup` and one of its programs depended on. */
bg_footprint bg_footprint_of(const bg_inspection *in, size_t arm, size_t program);

/* lacking.c */

/* An input that the working tree has and git ignores, and that an arm in the cache looked for. */
typedef struct {
    const char *sentence; /* with the remedy; NULL where there is none */
    bool is_folder;
} bg_lack;

bg_lack bg_find_lack(const bg_inspection *in, size_t arm, const bg_footprint *footprint);

/* installed.c */

/* A sentence on an installed copy that the base loads in place of code that has changed, or NULL.
 */
const char *bg_find_installed_copy(const bg_inspection *in, const bg_footprint *base);

/* difference.c */

/*
 * A clause on the first way in which the arms may do different work, or NULL where they cannot.
 * `head` is NULL where head has not run; it must then be seen to do just what the base did.
 */
const char *bg_find_difference(const bg_inspection *in, const bg_footprint *head,
                               const bg_footprint *base);
/* Whether the change itself, rather than any difference, may bear on head's footprint. */
bool bg_is_reached(const bg_inspection *in, const bg_footprint *head);
/* Whether the builds met nothing that has changed, so that their products are as good as equal. */
bool bg_builds_are_alike(const bg_inspection *in);

/* neighbours.c */

/* Whether a file is written for people, going by its name. */
bool bg_is_document(const char *path);
/* A clause on a changed file that a longer run might read, or NULL. */
const char *bg_find_changed_neighbour(const bg_inspection *in, size_t arm,
                                      const bg_footprint *footprint);

/* edits.c */

/* The changed files that look like the source of the benchmark itself. */
bg_own_sources bg_find_own_sources(const bg_inspection *in, const bg_footprint *head);
void bg_note_own_sources(bg_results results, bg_arena *arena, const bg_benchmark *benchmark,
                         bg_own_sources sources);

/* recall.c */

/* Keeps an arm's footprint with its build, if that can stand in for running it in a later check. */
int bg_keep_footprint(const bg_inspection *in, size_t arm, const bg_footprint *footprint,
                      bg_error *err);
/* False where the base has none that still holds. */
bool bg_recall_footprint(bg_footprint *out, const bg_inspection *in);

#endif
