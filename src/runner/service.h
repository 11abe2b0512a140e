/* A server that runs through all of an arm's samples. */
#ifndef BG_RUNNER_SERVICE_H
#define BG_RUNNER_SERVICE_H

#include "os/descendants.h"
#include "os/sockets.h"
#include "runner/process.h"

typedef struct bg_service bg_service;

typedef struct {
    bg_job server; /* less its launcher. Any observation lasts until it is ready */
    bg_job ready;  /* with no words, it is ready once the port accepts a connection */
    bg_port port;
    double patience; /* ns */
} bg_service_request;

/* What went wrong, as in "exited with status 1", and the end of its log. Zeroed for nothing. */
typedef struct {
    const char *failure, *log;
    bool timed_out;
} bg_service_trouble;

/* Waits until it is ready. Errors are those of bg_launch(). Stop *out in every case. */
int bg_service_start(bg_service **out, bg_service_trouble *trouble, bg_arena *arena,
                     const bg_host *host, const bg_service_request *request, bg_error *err);
/* Lets several services use their time to end at once. Both functions accept NULL. */
void bg_service_ask_to_end(bg_service *service);
/* Asks its processes to end, and then ends them. */
void bg_service_stop(bg_service *service);

/* Its processes descend from this one. */
pid_t bg_service_parent(const bg_service *service);
bg_descendants bg_service_processes(const bg_service *service, bg_arena *arena);
/* Whether it has died. Where a client has just failed, it is given a moment to. */
bg_service_trouble bg_service_check(bg_service *service, bg_arena *arena, bool client_failed);

#endif
