/*
 * Making an arm ready to run: the working tree in place, or a copy of it or a commit in the cache.
 */
#ifndef BG_ARMS_BUILD_H
#define BG_ARMS_BUILD_H

#include "arms/links.h"
#include "arms/toolchain.h"
#include "arms/working_tree.h"
#include "cache/footprint.h"
#include "project/source.h"
#include "runner/runner.h"

/* Empty when zeroed. */
typedef struct {
    const char *root;    /* the arm's project root; NULL where the build failed */
    const char *failure; /* "`make` exited with status 2" */
    const char *output;  /* the end of what the build printed, or NULL */
    const bg_suite_file *suite;
    bg_checkout checkout;   /* zeroed where it was built in place */
    bg_endings endings;     /* of the commands that its shell scripts ran */
    bg_footprint footprint; /* of the build that made it, in this check or an earlier one */
    int64_t began, ended;   /* by bg_next_file_time(); 0 where an earlier check built it */
    bool afresh;            /* in the cache, with nothing kept from an earlier build */
    bg_links links;
    bool wrote_through_links; /* and so into the working tree */
    bg_cache cache;
    bg_slot slot;
} bg_build;

typedef struct {
    const char *commit;         /* NULL for the working tree */
    const bg_suite_file *suite; /* the commit's own suite, or else head's */
    const bg_suite_file *head;
    const bg_platform *platform;
    const char *role;                    /* for people: "the base" */
    const bg_working_tree *working_tree; /* for head in a check; else NULL */
    bool is_copy;          /* Head is copied to the cache, less what the build of `other` makes. */
    const bg_build *other; /* an arm that may have been built already, or NULL */
} bg_build_request;

/* A build that fails is no error here, but a full disk is. Release *out in every case. */
int bg_build_arm(bg_build *out, bg_session *session, const bg_build_request *request,
                 bg_error *err);
/* Whether the cache has a copy of the working tree that an earlier check built for this request. */
int bg_has_copy(bool *out, bg_session *session, const bg_build_request *request, bg_error *err);
/* Runs the build's command once more, whatever comes of it. */
int bg_build_again(const bg_build *build, bg_session *session, bg_error *err);
/* The arm's own definition of head's benchmark, or else head's. Zeroed where nothing was built. */
bg_arm_benchmark bg_build_benchmark(const bg_build *build, const bg_benchmark *benchmark);
void bg_build_release(bg_build *build, bg_session *session);
/* Builds a suite in place. Here a build that fails is an error. */
int bg_build_working_tree(bg_session *session, const bg_source *suite, bg_error *err);
/* An error that quotes a failed build: "ROLE does not build: ...". */
int bg_build_error(const bg_build *build, const char *role, const char *advice, bg_error *err);

#endif
