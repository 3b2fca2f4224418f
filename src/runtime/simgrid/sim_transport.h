/* Creates and frees the groups and communicators of SMPI on which the module's communicators transfer their messages.
 * None of this appears in a trace as a call. */
#ifndef SMPI_LEAKS_SIMGRID_SIM_TRANSPORT_H
#define SMPI_LEAKS_SIMGRID_SIM_TRANSPORT_H

#include <smpi/smpi.h>

#ifdef __cplusplus
extern "C" {
#endif

/* SMPI assigns the contexts below this one. */
enum { SIM_TRANSPORT_FIRST_FREE_CONTEXT = 1 << 30 };

/* Returns the group of the `size` > 0 ranks `world_ranks`, in which `first_world_rank` denotes rank 0 of the caller's
 * MPI_COMM_WORLD. */
MPI_Group sim_transport_create_group(const int* world_ranks, int size, int first_world_rank);
void sim_transport_unref_group(MPI_Group group);

/* Collective over `group`: its rank 0 broadcasts a new context, as in each of SMPI's constructors. */
MPI_Comm sim_transport_create_collectively(MPI_Group group);

/* Does not communicate. All members of `group` pass the same `context`. */
MPI_Comm sim_transport_create_locally(MPI_Group group, int context);

/* Pending transfers keep `transport` alive. */
void sim_transport_destroy(MPI_Comm transport);

MPI_Errhandler sim_transport_create_errhandler(MPI_Handler_function* callback);
void sim_transport_set_errhandler(MPI_Comm transport, MPI_Errhandler errhandler);

int sim_transport_get_context(MPI_Comm transport);
int sim_transport_get_size(MPI_Comm transport);

/* Returns the actor id of the member `rank`. */
long sim_transport_get_actor(MPI_Comm transport, int rank);

void sim_transport_broadcast_bytes(MPI_Comm transport, void* buffer, int byte_count, int root);
void sim_transport_run_barrier(MPI_Comm transport);

#ifdef __cplusplus
}
#endif

#endif
