/* Builds one arm: the working tree in place, or else a commit or a copy in the cache. */
#ifndef BG_CHECK_ARMS_BUILD_H
#define BG_CHECK_ARMS_BUILD_H

#include "check/arms/links.h"
#include "check/arms/toolchain.h"
#include "check/arms/working_tree.h"
#include "check/cache/footprint.h"
#include "project/source.h"
#include "runner/runner.h"

/* One arm's build. A zeroed struct is empty. */
typedef struct {
    const char *root;    /* the arm's project root; NULL where the build failed */
    const char *failure; /* why it failed, such as "`make` exited with status 2" */
    const char *output;  /* the end of what the build printed, if anything */
    const bg_suite_file *suite;
    bg_checkout checkout;   /* the tree in the cache; zeroed for a build in place */
    bg_child_exits endings; /* how the commands in the build's shell scripts ended */
    bg_footprint footprint; /* the paths that the build used, even if it was cached */
    int64_t began, ended;   /* file times; 0 if an earlier check built the arm */
    bool afresh;            /* The arm was built in the cache, from a clean checkout. */
    bg_links links;
    bool wrote_through_links; /* The build changed linked files in the working tree. */
    bg_cache cache;
    bg_slot slot;
} bg_build;

typedef struct {
    const char *commit;         /* NULL for the working tree */
    const bg_suite_file *suite; /* the commit's own suite, or else head's */
    const bg_suite_file *head;
    const bg_platform *platform;
    const char *role;                    /* the arm's name in messages, such as "the base" */
    const bg_working_tree *working_tree; /* set only for head in a check */
    bool is_copy;          /* Head is copied to the cache, without the products of `other`. */
    const bg_build *other; /* another arm, which may be built already; optional */
    int64_t fetched_since; /* A cached build that used a server before this time is made again. */
} bg_build_request;

/* A failed build only sets out->failure, but a full disk is an error. Always release *out. */
int bg_build_arm(bg_build *out, bg_session *session, const bg_build_request *request,
                 bg_error *err);
/* Whether the cache has a copy of the working tree that an earlier check built for this request. */
int bg_has_copy(bool *out, bg_session *session, const bg_build_request *request, bg_error *err);
/* Returns the arm's version of a benchmark, or else head's. An unbuilt arm gives zeros. */
bg_arm_benchmark bg_build_benchmark(const bg_build *build, const bg_benchmark *benchmark);
void bg_build_release(bg_build *build, bg_session *session);
/* Builds a suite in place. Here a build that fails is an error. */
int bg_build_working_tree(bg_session *session, const bg_suite_source *suite, bg_error *err);

/* build_command.c */

/* Runs `build` in `root` and fills in the outcome. Without `in_full`, only shells are observed. */
int bg_run_build_command(bg_build *build, bg_session *session, const char *root, bool in_full,
                         bg_error *err);
/* Whether a build in the cache used the network, or a local server, before that file time. */
bool bg_fetched_before(const bg_build *build, int64_t time);
/* Runs the build's command once more, and ignores whether it succeeds. */
int bg_build_again(const bg_build *build, bg_session *session, bg_error *err);
/* Fails with "ROLE does not build: ...", the advice and the end of the build's output. */
int bg_build_error(const bg_build *build, const char *role, const char *advice, bg_error *err);

#endif
