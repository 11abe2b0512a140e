/* Reads what a CI service says about its build, in terms that are common to all services. */
#ifndef BG_PROJECT_CI_SERVICE_H
#define BG_PROJECT_CI_SERVICE_H

#include "core/util/text.h"

/* Any string is NULL where the service does not say. A commit's id may be abbreviated. */
typedef struct {
    const char *name;         /* NULL outside the services that are known */
    const char *full_history; /* the setting that makes the service's clones complete */
    const char *commit;       /* the commit that the service meant to build */
    const char *default_branch;

    /* These fields describe a pull request. */
    const char *target_branch;
    const char *target_remote; /* the remote under which a fork's build may keep the target */
    const char *target_commit; /* the target's tip when the build was started */
    const char *source_commit; /* the request's own tip */
    const char *merge_base;    /* the merge-base of the request and its target */
    const char *merged_onto;   /* the commit that the request was merged or rebased onto */
    const char *merge_ref;     /* the server's trial merge, if the service names no target */
    bool merged;               /* `commit` is the service's merge of request and target. */
    bool builds_target;        /* `commit` is the target's tip, without the request. */

    /* These fields describe a push to a branch. */
    const char *branch;
    const char *before;
    const char *before_unknown; /* why `before` is missing, where there should be one */
    bool before_was_built;      /* `before` is the previous build's, and may follow `commit`. */
    bool forced;

    bool automated;     /* This is a CI build, even if the service is unknown. */
    bool reuses_clones; /* The service reuses clones, and fetches only the branch that it builds. */
} bg_service;

bg_service bg_service_from_environment(bg_arena *arena);

#endif
