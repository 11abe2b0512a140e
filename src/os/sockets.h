/* Local sockets: their names, who listens on them, and which ports are free. */
#ifndef BG_OS_SOCKETS_H
#define BG_OS_SOCKETS_H

#include <sys/socket.h>

#include "core/util/text.h"

/* Names an address that the process `user` gave: "port 8080", "the socket /tmp/db", or NULL. */
const char *bg_socket_name(bg_arena *arena, const struct sockaddr_storage *address, pid_t user);
/* Whether such a name is that of a service which the C library asks about users and hosts. */
bool bg_is_name_service(const char *name);
bool bg_is_local_address(const struct sockaddr_storage *address);

typedef struct {
    const char *name;
    pid_t process;
} bg_listener;
typedef BG_LIST(bg_listener) bg_listeners;

/* Lists the sockets that are listened on by the processes that we may inspect. */
bg_listeners bg_find_listeners(bg_arena *arena);

/* A free port that no other check is given until bg_port_release(). A zeroed one is no port. */
typedef struct {
    unsigned number;
    int reservation;
} bg_port;

bg_port bg_port_reserve(void);
void bg_port_release(bg_port *port);
/* Tells whether a connection to the port on the loopback interface succeeds. */
bool bg_port_accepts(bg_port port);

#endif
