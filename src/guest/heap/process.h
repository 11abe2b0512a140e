/* Keeps this process's entries in the ledger. It is safe to use between vfork() and exec. */
#ifndef BG_GUEST_HEAP_PROCESS_H
#define BG_GUEST_HEAP_PROCESS_H

#include <sys/types.h>

#include "guest/heap/ledger.h"

#define BG_EXPORT __attribute__((visibility("default")))

/* Prepares the counter on first use. Returns false only to calls that the preparation makes. */
bool bg_process_ready(void);

/* Records that `pid` is to run `path`. Returns NULL where there is no ledger, or no room. */
bg_ledger_entry *bg_process_announce(bg_entry_kind kind, pid_t pid, const char *path,
                                     char *const *environment);
/* Takes back the announcement of an exec that failed. */
void bg_process_retract(bg_ledger_entry *announcement);
/* Tells whether a program started with this environment would be counted. */
bool bg_passes_counter_on(char *const *environment);

#endif
