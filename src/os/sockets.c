#include "os/sockets.h"

#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/un.h>
#include <unistd.h>

#include "core/util/clock.h"
#include "core/util/file.h"
#include "core/util/map.h"
#include "os/files.h"

static const char *name_port(bg_arena *arena, unsigned long port)
{
    return port ? bg_format(arena, "port %lu", port) : NULL;
}

/* A path that starts with @ names an abstract socket, which is in no folder. */
static const char *name_path(bg_arena *arena, const char *path, pid_t user)
{
    const char *folder = bg_process_folder(arena, user);
    return bg_format(arena, "the socket %s",
                     *path == '@' ? path : bg_path_resolve(arena, bg_path(arena, folder, path)));
}

const char *bg_socket_name(bg_arena *arena, const struct sockaddr_storage *address, pid_t user)
{
    if (address->ss_family == AF_INET)
        return name_port(arena, ntohs(((const struct sockaddr_in *)address)->sin_port));
    if (address->ss_family == AF_INET6)
        return name_port(arena, ntohs(((const struct sockaddr_in6 *)address)->sin6_port));
    if (address->ss_family != AF_UNIX)
        return NULL;
    const char *path = ((const struct sockaddr_un *)address)->sun_path;
    return name_path(arena, *path ? path : bg_format(arena, "@%s", path + 1), user);
}

bool bg_is_name_service(const char *name)
{
    return bg_equal(name, "port 53") || strstr(name, "/run/nscd/") || strstr(name, "/run/systemd/");
}

bool bg_is_local_address(const struct sockaddr_storage *address)
{
    const struct sockaddr_in *four = (const struct sockaddr_in *)address;
    const struct sockaddr_in6 *six = (const struct sockaddr_in6 *)address;
    if (address->ss_family == AF_INET)
        return ntohl(four->sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
    return address->ss_family == AF_UNIX || IN6_IS_ADDR_LOOPBACK(&six->sin6_addr) ||
           (IN6_IS_ADDR_V4MAPPED(&six->sin6_addr) && six->sin6_addr.s6_addr[12] == IN_LOOPBACKNET);
}

/* Maps the inode of each open socket, in decimal, to a process that holds it. */
static bg_map find_holders(bg_arena *arena)
{
    bg_map holders = {0};
    bg_strings processes, descriptors;
    bg_error hidden; /* The process is another user's, or has ended. */
    bg_folder_list(&processes, arena, "/proc", &hidden);
    BG_EACH(const char *, process, processes) {
        size_t pid = strtoul(*process, NULL, 10);
        const char *folder = bg_format(arena, "/proc/%zu/fd", pid);
        bg_folder_list(&descriptors, arena, folder, &hidden);
        BG_EACH(const char *, fd, descriptors) {
            const char *inode =
                bg_after(bg_link_target(arena, bg_path(arena, folder, *fd)), "socket:[");
            if (inode)
                bg_map_put(arena, &holders, bg_copy_bytes(arena, inode, strcspn(inode, "]")), pid);
        }
    }
    return holders;
}

static bg_strings read_table(bg_arena *arena, const char *protocol)
{
    const char *path = bg_format(arena, "/proc/net/%s", protocol);
    return bg_split(arena, bg_read_kernel_file(arena, path), '\n');
}

bg_listeners bg_find_listeners(bg_arena *arena)
{
    static const char *const protocols[] = {"tcp", "tcp6", "udp", "udp6"};
    bg_listeners found = {0};
    bg_map holders = find_holders(arena);
    char inode[24], port[8], peer_port[8], path[128];
    size_t pid;
    for (size_t i = 0; i < BG_COUNT(protocols); i++) {
        bg_strings lines = read_table(arena, protocols[i]);
        BG_EACH(const char *, line, lines)
            if (sscanf(*line, "%*s %*[0-9A-F]:%4s %*[0-9A-F]:%4s %*s %*s %*s %*s %*s %*s %23s",
                       port, peer_port, inode) == 3 &&
                bg_equal(peer_port, "0000") && bg_map_get(&holders, inode, &pid))
                BG_PUSH(arena, &found,
                        (bg_listener){name_port(arena, strtoul(port, NULL, 16)), (pid_t)pid});
    }
    bg_strings lines = read_table(arena, "unix");
    BG_EACH(const char *, line, lines)
        if (sscanf(*line, "%*s %*s %*s %*s %*s %*s %23s %127[^\n]", inode, path) == 2 &&
            bg_map_get(&holders, inode, &pid))
            BG_PUSH(arena, &found, (bg_listener){name_path(arena, path, (pid_t)pid), (pid_t)pid});
    return found;
}

typedef int socket_call(int fd, const struct sockaddr *address, socklen_t size);

static int bind_to(int fd, const struct sockaddr *address, socklen_t size)
{
    return bind(fd, address, size);
}

static int connect_to(int fd, const struct sockaddr *address, socklen_t size)
{
    /* A server whose queue is full would keep us waiting for minutes. */
    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){.tv_sec = 1}, sizeof(struct timeval));
    return connect(fd, address, size);
}

/* Returns a socket on which the call has succeeded, or -1. */
static int try_socket(socket_call *call, const void *address, size_t size)
{
    int fd = socket(((const struct sockaddr *)address)->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd < 0 || call(fd, address, (socklen_t)size) == 0)
        return fd;
    close(fd);
    return -1;
}

static bool succeeds(socket_call *call, const void *address, size_t size)
{
    int fd = try_socket(call, address, size);
    return fd >= 0 && close(fd) == 0;
}

static struct sockaddr_in loopback(unsigned port)
{
    return (struct sockaddr_in){.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)port),
                                .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

bg_port bg_port_reserve(void)
{
    /* These ports lie below those for outgoing connections, and all have five digits. */
    enum { FIRST = 20000, COUNT = 12000, TRIES = 100 };
    unsigned start = (unsigned)(bg_now() / 1000 % COUNT);
    for (unsigned tries = 0; tries < TRIES; tries++) {
        /* The step shares no factor with COUNT, so no port is tried twice. */
        unsigned number = FIRST + (start + 113 * tries) % COUNT;
        struct sockaddr_in port = loopback(number);
        /* Holding the port itself would keep the server from it, so a name stands in for it. */
        struct sockaddr_un name = {.sun_family = AF_UNIX};
        snprintf(name.sun_path + 1, sizeof name.sun_path - 1, "benchgate-port-%u", number);
        int reservation =
            succeeds(bind_to, &port, sizeof port) ? try_socket(bind_to, &name, sizeof name) : -1;
        if (reservation >= 0)
            return (bg_port){number, reservation};
    }
    return (bg_port){0};
}

void bg_port_release(bg_port *port)
{
    if (port->number)
        close(port->reservation);
    *port = (bg_port){0};
}

bool bg_port_accepts(bg_port port)
{
    struct sockaddr_in four = loopback(port.number);
    struct sockaddr_in6 six = {
        .sin6_family = AF_INET6, .sin6_port = four.sin_port, .sin6_addr = IN6ADDR_LOOPBACK_INIT};
    return succeeds(connect_to, &four, sizeof four) || succeeds(connect_to, &six, sizeof six);
}
