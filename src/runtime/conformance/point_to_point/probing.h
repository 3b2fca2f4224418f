/* The probes, and the receives of matched messages.
 *
 * A probe polls with SMPI's MPI_Iprobe, which gives the clock of plain SMPI. When nothing but blocking probes is in
 * progress in the whole simulation, and each of them has failed since, they block until a send arrives, so that SimGrid
 * detects a deadlock. A matched probe hides its message in SMPI's mailbox, and the transfer begins with its receive. */
#ifndef SMPI_LEAKS_POINT_TO_POINT_PROBING_H
#define SMPI_LEAKS_POINT_TO_POINT_PROBING_H

#include "runtime/objects/communicator.h"

void probing_init(void);

/* Returns whether the calling rank has a message from `source` with `tag`, which may be wildcards, in zero simulated
 * time. If so, it stores the status, and unless `message` is nullptr it matches the message and stores its handle. */
bool probing_find_message(struct communicator* communicator, int source, int tag, MPI_Message* message,
                          MPI_Status* status);

#endif
