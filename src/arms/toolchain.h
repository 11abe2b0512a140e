#ifndef BG_ARMS_TOOLCHAIN_H
#define BG_ARMS_TOOLCHAIN_H

#include "project/session.h"
#include "suite/suite.h"

/* What a suite is built and measured on. */
typedef struct {
    bg_machine machine; /* under a name of its own for each `fingerprint` */
    const char *fingerprint;
} bg_platform;

int bg_platform_of(bg_platform *out, bg_session *session, const bg_suite_file *suite,
                   bg_error *err);
/* Of the machine and the variables that a build gets. The files that it reads are observed. */
uint64_t bg_environment_hash(bg_session *session, const bg_platform *platform,
                             const bg_suite_file *suite);

/* One of the suite's own commands, `build` or `fingerprint`, ready to run in `root`. */
bg_job bg_suite_job(const bg_session *session, const bg_suite_file *suite,
                    const bg_command *command, const char *root);

#endif
