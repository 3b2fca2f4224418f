/* The pipeline stage that makes a correct program compute what the MPI standard specifies.
 *
 * It implements the MPI calls on the objects of runtime/objects, and uses SMPI as its transport: for transfers,
 * collective algorithms, the simulated clock and traces. SMPI sees only its own handles and consecutive bytes. An
 * implementation has the C prototype of its call, or is a handler that serves several rows of the call table. It runs
 * on every schedule and for every binding, as the calling rank, without the global lock, and with validated arguments.
 * A call without one goes to SMPI. */
#ifndef SMPI_LEAKS_CONFORMANCE_CONFORMANCE_H
#define SMPI_LEAKS_CONFORMANCE_CONFORMANCE_H

/* Initializes the components, which install their implementations. */
void conformance_init(int rank_count);

/* Removes the handlers, and frees the state of the components. */
void conformance_destroy(void);

#endif
