/* Failures that a command's own exit status does not tell of. */
#ifndef BG_RUNNER_FAILURES_H
#define BG_RUNNER_FAILURES_H

#include "os/observer.h"

/* Describes a status from wait(), as in "exited with status 3". */
const char *bg_describe_status(bg_arena *arena, int status);
/* Tells whether a process was killed, or a shell's status says that its child was. */
bool bg_was_killed(int status);

/* Copies endings without `root` or secrets, and adds the digests that the next two need. */
bg_child_exits bg_relative_child_exits(bg_arena *arena, bg_child_exits endings, const char *root);
/*
 * Describes a process that fails in head where the base's did not, such as a pipe's member or a
 * line of a script: "`./sort` exited with status 1". Returns NULL where there is none.
 */
const char *bg_find_new_failure(bg_arena *arena, bg_child_exits head, bg_child_exits base);
/* Describes a failing command that only head runs, on a file in `folder`. It may be intended. */
const char *bg_find_added_failure(bg_arena *arena, bg_child_exits head, bg_child_exits base,
                                  const char *folder);

/*
 * Call this after a failure in `folder`, with its message or output, or NULL. It fails where a full
 * disk is the likely cause, since that says nothing about the code.
 */
int bg_check_space(const char *folder, const char *output, bg_error *err);
int bg_disk_full(const char *folder, bg_error *err);

#endif
