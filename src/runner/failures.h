/* Failures that a command's own exit status does not tell of. */
#ifndef BG_RUNNER_FAILURES_H
#define BG_RUNNER_FAILURES_H

#include "os/observer.h"

/* "exited with status 3", for a status from wait(). */
const char *bg_describe_status(bg_arena *arena, int status);
/* Whether a process was killed, or a shell says that its child was. */
bool bg_was_killed(int status);

/* The same without `root` or secrets, and with digests. The two functions below need that. */
bg_endings bg_endings_within(bg_arena *arena, bg_endings endings, const char *root);
/*
 * A process that fails in head where the base's did not, such as a pipe's member or a line of a
 * script: "`./sort` exited with status 1". NULL where there is none.
 */
const char *bg_find_new_failure(bg_arena *arena, bg_endings head, bg_endings base);
/* Likewise for a command that only head has, on a file in `folder`. A script may expect that. */
const char *bg_find_added_failure(bg_arena *arena, bg_endings head, bg_endings base,
                                  const char *folder);

/*
 * For something that has failed in `folder`, with this message or output, which may be NULL. Fails
 * where a full disk is the likely cause, since that says nothing about the code.
 */
int bg_check_space(const char *folder, const char *output, bg_error *err);
int bg_disk_full(const char *folder, bg_error *err);

#endif
