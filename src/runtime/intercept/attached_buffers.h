/* The observers of MPI_Buffer_attach and MPI_Buffer_detach. */
#ifndef SMPI_LEAKS_INTERCEPT_ATTACHED_BUFFERS_H
#define SMPI_LEAKS_INTERCEPT_ATTACHED_BUFFERS_H

#include "runtime/intercept/call.h"

/* Ends the use of the rank's attached buffer, if it has one. */
void attached_buffers_release_buffer(struct call_context* context);

#endif
