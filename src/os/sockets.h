/* Local sockets: their names, who listens on them, and which ports are free. */
#ifndef BG_OS_SOCKETS_H
#define BG_OS_SOCKETS_H

#include <sys/socket.h>

#include "util/text.h"

/* "port 8080" or "the socket /tmp/db", for an address that the process `user` gave; or NULL. */
const char *bg_socket_name(bg_arena *arena, const struct sockaddr_storage *address, pid_t user);
/* Whether the address is on this machine, and is not that of the system's name service. */
bool bg_is_local_server(const struct sockaddr_storage *address);

typedef struct {
    const char *name;
    pid_t process;
} bg_listener;
typedef BG_LIST(bg_listener) bg_listeners;

/* The sockets on which processes listen, as far as we may look into those. */
bg_listeners bg_find_listeners(bg_arena *arena);

/* A port that is free, and that no other check is given until bg_port_release(). Zeroed is none. */
typedef struct {
    unsigned number;
    int reservation;
} bg_port;

bg_port bg_port_reserve(void);
void bg_port_release(bg_port *port);
/* Whether a connection to it on the loopback interface succeeds. */
bool bg_port_accepts(bg_port port);

#endif
