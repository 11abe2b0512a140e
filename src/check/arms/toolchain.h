/* Identifies the machine, toolchain and environment in which a suite is built. */
#ifndef BG_CHECK_ARMS_TOOLCHAIN_H
#define BG_CHECK_ARMS_TOOLCHAIN_H

#include "project/session.h"
#include "project/suite/suite.h"

/* What a suite is built and measured on. */
typedef struct {
    bg_machine machine; /* Its name differs for each `fingerprint`. */
    const char *fingerprint;
} bg_platform;

int bg_platform_of(bg_platform *out, bg_session *session, const bg_suite_file *suite,
                   bg_error *err);
/* Hashes the machine and a build's variables. The files that it reads are in its footprint. */
uint64_t bg_environment_hash(bg_session *session, const bg_platform *platform,
                             const bg_suite_file *suite);

/* Returns the job that runs the suite's `build` or `fingerprint` command in `root`. */
bg_job bg_suite_job(const bg_session *session, const bg_suite_file *suite,
                    const bg_command *command, const char *root);

#endif
