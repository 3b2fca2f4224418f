#include "cli/explore/fork_client.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct fork_client fork_client_start_server(const struct workspace* workspace, char** argv, char** environment,
                                            struct file_monitor* monitor)
{
  int sockets[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, sockets) != 0 || fcntl(sockets[0], F_SETFD, FD_CLOEXEC) != 0)
    workspace_fatal_error(workspace, "cannot create a socket for the runs: %s", g_strerror(errno));
  g_autofree char* socket_number = g_strdup_printf("%d", sockets[1]);
  g_auto(GStrv) server_environment = g_environ_setenv(environment, ENVIRONMENT_FORK_SOCKET, socket_number, TRUE);
  struct fork_client client = {.socket = sockets[0]};
  GError* error = nullptr;
  struct child_options options = {.setup = monitor != nullptr ? file_monitor_attach_child : nullptr,
                                  .setup_context = monitor};
  if (!child_process_start_async(argv, server_environment, options, &client.server_pid, &error))
    workspace_fatal_error(workspace, "%s", error->message);
  close(sockets[1]);
  return client;
}

bool fork_client_send_request(const struct fork_client* client, struct fork_request request,
                              const int descriptors[FORK_DESCRIPTOR_COUNT])
{
  size_t size = FORK_DESCRIPTOR_COUNT * sizeof *descriptors;
  union fork_descriptors control = {.buffer = {}};
  control.header = (struct cmsghdr){CMSG_LEN(size), SOL_SOCKET, SCM_RIGHTS};
  memcpy(CMSG_DATA(&control.header), descriptors, size);
  struct msghdr message = {.msg_iov = &(struct iovec){&request, sizeof request},
                           .msg_iovlen = 1,
                           .msg_control = &control,
                           .msg_controllen = sizeof control};
  return sendmsg(client->socket, &message, MSG_NOSIGNAL) >= 0 || errno == EPIPE || errno == ECONNRESET;
}

struct fork_status fork_client_receive_status(struct fork_client* client)
{
  struct fork_status status = {};
  if (recv(client->socket, &status, sizeof status, 0) == sizeof status)
    return status;
  return (struct fork_status){0, true, fork_client_stop_server(client)};
}

int fork_client_stop_server(struct fork_client* client)
{
  int status = 0;
  if (client->server_pid == 0)
    return status;
  close(client->socket);
  waitpid(client->server_pid, &status, 0);
  client->server_pid = 0;
  return status;
}
