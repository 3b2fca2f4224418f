/* The parts of SMPI's collectives that its MPI interface does not expose. */
#ifndef SMPI_LEAKS_SIMGRID_SIM_COLLECTIVES_H
#define SMPI_LEAKS_SIMGRID_SIM_COLLECTIVES_H

#include <smpi/smpi.h>

#ifdef __cplusplus
extern "C" {
#endif

bool sim_collectives_is_traced(void);

/* Calls `run`, which calls a collective of SMPI. Returns false if the algorithm rejects the communicator or the
 * operator, which it does on all members. The first rejection is logged. */
bool sim_collectives_try_algorithm(void (*run)(void* context), void* context);

/* Calls `visit` for each transfer that the non-blocking collective `request` has started. */
void sim_collectives_visit_transfers(MPI_Request request, void (*visit)(void* context, MPI_Request transfer),
                                     void* context);

/* The test of smpi/pedantic. Returns false, after a warning, if another member's next collective on `comm` had a
 * different `description`. */
bool sim_collectives_check_order(MPI_Comm comm, const char* description);

#ifdef __cplusplus
}
#endif

#endif
