/* One rank's collective call, until that call returns. */
#ifndef SMPI_LEAKS_COLLECTIVES_COLLECTIVE_H
#define SMPI_LEAKS_COLLECTIVES_COLLECTIVE_H

#include "runtime/conformance/operators/operator.h"
#include "runtime/conformance/requests/request.h"
#include "runtime/intercept/collective_shape.h"
#include "runtime/objects/shared_collective.h"

struct collective {
  const struct call* call;
  struct reduction_operator* op;    /* nullptr unless it is a reduction */
  MPI_Request* request_variable;    /* nullptr for a blocking call */
  struct shared_collective* shared; /* nullptr until collective_get_shared */
  struct collective_shape shape;
};

/* Joins the shared state on first use. Either all members use it, or none. */
struct shared_collective* collective_get_shared(struct collective* collective);

/* Adds to `request` a part that is complete when all members have joined `shared`. All members must call either this or
 * collective_notify_waiters. Both may yield to other ranks. */
void collective_await_members(struct shared_collective* shared, struct request* request);
void collective_notify_waiters(struct shared_collective* shared);

/* The blocking form of collective_await_members. */
void collective_wait_for_members(const struct collective* collective);

/* Adds to `request` the empty messages of SMPI's MPI_Ibarrier, which take its time but do not synchronize. */
void collective_add_barrier_transfers(struct request* request, struct communicator* communicator);

/* Applies the test of smpi/pedantic to a call that SMPI does not see with the program's arguments. */
int collective_check_order(const struct collective* collective);

/* The blocks of a side, for use after the call has returned. It holds references to their datatypes. */
struct saved_blocks {
  int count;
  struct typed_buffer* blocks;
};

struct saved_blocks saved_blocks_create(const struct block_list* list);
void saved_blocks_destroy(struct saved_blocks* saved);

#endif
