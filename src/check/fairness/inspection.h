/* An inspection examines the arms after their warm-up. Only this folder uses this header. */
#ifndef BG_CHECK_FAIRNESS_INSPECTION_H
#define BG_CHECK_FAIRNESS_INSPECTION_H

#include "check/arms/head.h"
#include "check/fairness/fairness.h"

typedef struct {
    bg_session *session;
    bg_arena *arena;
    bg_arms *arms;
    const bg_arm_benchmark *benchmarks; /* each arm's benchmark */
    const bg_activity *activities;      /* what each arm did; NULL if nothing has run */
} bg_inspection;

/* places.c */

/* Returns the top of an arm's checkout, or of the working tree. */
const char *bg_tree_of(const bg_inspection *in, size_t arm);
/* Returns the path from the arm's top, or NULL for a linked, installed or outside file. */
const char *bg_own_path(const bg_inspection *in, size_t arm, const char *path);
/* Returns the path from the working tree's top, or NULL if the file is not the tree's own. */
const char *bg_working_path(const bg_inspection *in, const char *path);
/* Returns the source of Python bytecode, and any other path as it is. */
const char *bg_source_of(bg_arena *arena, const char *path);
bool bg_is_hidden(const char *path);
/* Whether a path is in third-party or test code, which a benchmark may well not measure. */
bool bg_is_vendored_or_test(const char *folder);
const char *bg_arm_name(size_t arm);
void bg_warn_of_same_code(const bg_inspection *in, const char *clause);

/* sharing.c and outside.c. Each finds what the arm shares with head: a sentence, or NULL. */

const char *bg_find_shared_socket(const bg_inspection *in, size_t arm);
const char *bg_find_borrowed_file(const bg_inspection *in, size_t arm);
const char *bg_find_shared_size(const bg_inspection *in, size_t arm);
const char *bg_find_shared_setup(const bg_inspection *in, size_t arm);
int bg_find_shared_product(const char **out, const bg_inspection *in, size_t arm, bg_error *err);
/* Returns a changed file that pins the versions of packages, or NULL. */
const char *bg_find_changed_lock(const bg_inspection *in);
/* Warns where the base gives no sign of having run its own code. */
void bg_warn_of_sharing(const bg_inspection *in);

/* leftovers.c */

/* How the working tree differs from a clean checkout, as far as head came into contact with it. */
typedef struct {
    const char *certain;  /* a clause on a leftover that head surely used, if any */
    const char *possible; /* a clause on one that may matter, with the remedy, if any */
    bool is_input;        /* `possible` is about an input that a clean copy lacks too. */
} bg_leftovers;

bg_leftovers bg_find_leftovers(const bg_inspection *in);
/* Keeps what head wrote into the working tree from being taken for the user's edits. */
void bg_note_outputs(const bg_inspection *in);

/* footprints.c */

const bg_input *bg_find_input(const bg_observation *seen, const char *path);
/* Whether the arm's `setup` or `run` read the file. */
bool bg_has_read(const bg_activity *arm, const char *path);

#define BG_ALL_PROGRAMS SIZE_MAX
/* Returns what an arm's `setup` and one of its programs depended on. */
bg_footprint bg_footprint_of(const bg_inspection *in, size_t arm, size_t program);

/* lacking.c */

/* An input that the working tree has and git ignores, and that an arm in the cache looked for. */
typedef struct {
    const char *sentence; /* the problem and its remedy; NULL if no input is missing */
    bool is_folder;       /* The arm has nothing at all in a folder that it lists. */
} bg_missing_input;

bg_missing_input bg_find_missing_input(const bg_inspection *in, size_t arm,
                                       const bg_footprint *footprint);

/* installed.c */

/* Returns a sentence on an installed copy that the base loads for changed code, or NULL. */
const char *bg_find_installed_copy(const bg_inspection *in, const bg_footprint *base);

/* libraries.c */

/* Does the same for a library made from changed code. Where that is unsure, it only warns. */
const char *bg_find_installed_library(const bg_inspection *in, const bg_footprint *base);

/* difference.c */

/*
 * Returns a clause on the first way in which the arms may do different work, or NULL if they
 * cannot. `head` is NULL if head has not run, and then the base's footprint stands for both.
 */
const char *bg_find_difference(const bg_inspection *in, const bg_footprint *head,
                               const bg_footprint *base);
/* Whether the change itself, rather than any difference, may bear on head's footprint. */
bool bg_change_affects(const bg_inspection *in, const bg_footprint *head);
/* Whether the builds used nothing that has changed, so that their products are equivalent. */
bool bg_builds_are_alike(const bg_inspection *in);

/* neighbours.c */

/* Whether a file is code that a run loads by name, so that every run loads the same ones. */
bool bg_is_code(const char *path);
/* Whether a file is written for people, going by its name. */
bool bg_is_document(const char *path);
/* Returns a clause on a changed file that a longer run might read, or NULL. */
const char *bg_find_changed_neighbour(const bg_inspection *in, size_t arm,
                                      const bg_footprint *footprint);

/* edits.c */

/* Lists the changed files that look like the source of the benchmark itself. */
bg_own_sources bg_find_own_sources(const bg_inspection *in, const bg_footprint *head);
void bg_note_own_sources(bg_results results, bg_arena *arena, const bg_benchmark *benchmark,
                         bg_own_sources sources);

/* recall.c */

/* Keeps an arm's footprint with its build, if that can stand in for running it in a later check. */
int bg_keep_footprint(const bg_inspection *in, size_t arm, const bg_footprint *footprint,
                      bg_error *err);
/* Loads the base's footprint from an earlier check. Returns false if none is still valid. */
bool bg_recall_footprint(bg_footprint *out, const bg_inspection *in);

#endif
