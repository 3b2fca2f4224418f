/* The packets that the launcher and a fork server exchange on a socket. */
#ifndef SMPI_LEAKS_OPTIONS_FORK_PROTOCOL_H
#define SMPI_LEAKS_OPTIONS_FORK_PROTOCOL_H

#include <sys/socket.h>
#include <sys/types.h>

/* The socket's file descriptor. If it is set, the simulation becomes a fork server. */
#define ENVIRONMENT_FORK_SOCKET "SMPI_LEAKS_FORK_SOCKET"

/* The result of inherited_files_list in the launcher. */
#define ENVIRONMENT_INHERITED_FILES "SMPI_LEAKS_INHERITED_FILES"

/* A request carries file descriptors: the three standard streams, then the working directory. */
enum { FORK_DIRECTORY_INDEX = 3, FORK_DESCRIPTOR_COUNT };

struct fork_request {
  int schedule;
  int is_isolated;
};

union fork_descriptors {
  struct cmsghdr header;
  char buffer[CMSG_SPACE(FORK_DESCRIPTOR_COUNT * sizeof(int))];
};

/* Sent once when the run has started, and once when it has terminated. */
struct fork_status {
  pid_t process;
  int has_ended;
  int status; /* from waitpid */
};

#endif
