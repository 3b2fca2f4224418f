/* Generalized requests. Such a request is one event, which MPI_Grequest_complete signals. Its free callback runs when
 * it is complete and the program has released its handle, in either order. */
#ifndef SMPI_LEAKS_REQUESTS_GENERALIZED_H
#define SMPI_LEAKS_REQUESTS_GENERALIZED_H

void generalized_init(void);
void generalized_destroy(void);

/* Call when all ranks are blocked. If another thread of the program may still complete a generalized request, that is
 * no deadlock, and this ends the run as one with an unsupported call. */
void generalized_reject_completion_by_thread(void);

#endif
