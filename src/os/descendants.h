/* The processes below one that adopts orphans, and what they have used. */
#ifndef BG_OS_DESCENDANTS_H
#define BG_OS_DESCENDANTS_H

#include <sys/types.h>

#include "core/util/text.h"

typedef struct {
    BG_LIST(pid_t) alive;
    double cpu;      /* ns, including processes that have ended and been reaped */
    double peak_rss; /* the sum of the living processes' peaks, in bytes */
} bg_descendants;

bg_descendants bg_descendants_of(bg_arena *arena, pid_t ancestor);
typedef BG_LIST(pid_t) bg_thread_ids;
/* Lists the threads of all living descendants. */
bg_thread_ids bg_threads_below(bg_arena *arena, pid_t ancestor);

#endif
