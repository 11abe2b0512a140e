/*
 * Pipes and socket pairs that no child inherits, and waiting for them. The launcher links this, so
 * it uses no arena. Each function returns -1 with errno set where it fails.
 */
#ifndef BG_OS_CHANNELS_H
#define BG_OS_CHANNELS_H

#include <poll.h>
#include <stddef.h>
#include <stdint.h>

int bg_open_pipe(int ends[2]);
int bg_open_socket_pair(int ends[2]);

enum { BG_LARGE_PIPE = 1 << 20 };
/* Opens a pipe that holds BG_LARGE_PIPE bytes if the system allows. Reading it never waits. */
int bg_open_large_pipe(int ends[2]);

/* Works as poll() does, but its timeout is in nanoseconds. */
int bg_poll(struct pollfd *events, size_t count, int64_t timeout);

#endif
