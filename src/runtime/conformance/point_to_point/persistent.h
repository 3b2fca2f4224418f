/* Persistent requests. They store their arguments, and each start packs the buffer and posts a new transfer. */
#ifndef SMPI_LEAKS_POINT_TO_POINT_PERSISTENT_H
#define SMPI_LEAKS_POINT_TO_POINT_PERSISTENT_H

#include "runtime/conformance/point_to_point/transfers.h"

void persistent_install_calls(void);

/* Returns the arguments for the next start of the persistent `request`. */
static inline struct transfer_arguments* persistent_get_arguments(const struct request* request)
{
  return request->data;
}

#endif
