#include "os/channels.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

int bg_open_pipe(int ends[2])
{
    return pipe2(ends, O_CLOEXEC);
}

int bg_open_socket_pair(int ends[2])
{
    return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends);
}

int bg_open_large_pipe(int ends[2])
{
    if (bg_open_pipe(ends) < 0)
        return -1;
    fcntl(ends[0], F_SETPIPE_SZ, BG_LARGE_PIPE);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    return 0;
}

int bg_poll(struct pollfd *events, size_t count, int64_t timeout)
{
    struct timespec time = {(time_t)(timeout / 1000000000), (long)(timeout % 1000000000)};
    return ppoll(events, count, &time, NULL);
}
