/* A server that runs through all of an arm's samples. */
#ifndef BG_RUNNER_SERVICE_H
#define BG_RUNNER_SERVICE_H

#include "os/descendants.h"
#include "os/sockets.h"
#include "runner/process.h"

typedef struct bg_service bg_service;

typedef struct {
    bg_job server; /* Its launcher is ignored, and any observation ends when it is ready. */
    bg_job ready;  /* Without words, the server is ready once its port accepts a connection. */
    bg_port port;
    double patience; /* ns to wait for the server to be ready */
} bg_service_request;

/* A failure such as "exited with status 1", and the end of the log. It is zeroed if all is well. */
typedef struct {
    const char *failure, *log;
    bool timed_out;
} bg_service_failure;

/* Starts a server and waits until it is ready. Stop *out even after an error of bg_launch(). */
int bg_service_start(bg_service **out, bg_service_failure *trouble, bg_arena *arena,
                     const bg_host *host, const bg_service_request *request, bg_error *err);
/* Sends SIGTERM early, so that several services can end side by side. It accepts NULL. */
void bg_service_ask_to_end(bg_service *service);
/* Asks the service's processes to end, and kills those that do not. It accepts NULL. */
void bg_service_stop(bg_service *service);

/* Returns the process from which all of the service's processes descend. */
pid_t bg_service_parent(const bg_service *service);
bg_descendants bg_service_processes(const bg_service *service, bg_arena *arena);
/* Checks whether the server has died. If a client has just failed, this waits a moment first. */
bg_service_failure bg_service_check(bg_service *service, bg_arena *arena, bool client_failed);

#endif
