/* The calls on keyvals and attributes. */
#ifndef SMPI_LEAKS_ENVIRONMENT_ATTRIBUTE_CALLS_H
#define SMPI_LEAKS_ENVIRONMENT_ATTRIBUTE_CALLS_H

void attribute_calls_init(void);

/* Deletes the calling rank's attributes of MPI_COMM_SELF, then of MPI_COMM_WORLD, then of the predefined datatypes.
 * Returns the error code of a failed callback. */
int attribute_calls_delete_at_finalize(void);

#endif
