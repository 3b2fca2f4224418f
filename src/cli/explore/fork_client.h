/* The launcher's connection to a fork server: a simulation that stops before main, and forks one run at a time. */
#ifndef SMPI_LEAKS_CLI_FORK_CLIENT_H
#define SMPI_LEAKS_CLI_FORK_CLIENT_H

#include "cli/isolation/file_monitor.h"
#include "cli/support/workspace.h"
#include "common/options/fork_protocol.h"

struct fork_client {
  GPid server_pid; /* 0 if no server is running */
  int socket;      /* readable when a status is available */
};

/* Takes ownership of `environment`. The server runs under `monitor`, unless that is nullptr. */
struct fork_client fork_client_start_server(const struct workspace* workspace, char** argv, char** environment,
                                            struct file_monitor* monitor);

/* Starts a run with `descriptors`. Returns false with errno set on failure. A server that has exited is no failure
 * here: fork_client_receive_status reports it. */
bool fork_client_send_request(const struct fork_client* client, struct fork_request request,
                              const int descriptors[FORK_DESCRIPTOR_COUNT]);

/* If the server itself has exited, reaps it and returns its wait status as that of the run. */
struct fork_status fork_client_receive_status(struct fork_client* client);

/* Closes the socket, waits for the server, and returns its wait status. No run may be in progress. */
int fork_client_stop_server(struct fork_client* client);

#endif
