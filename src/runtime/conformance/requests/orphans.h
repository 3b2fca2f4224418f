/* The requests that the program has freed while they were pending.
 *
 * The program can learn of their completion only through another call. So after each call of a rank, its orphans are
 * polled, and a receive that has been matched is waited for: a later message may have overtaken it in the network. */
#ifndef SMPI_LEAKS_REQUESTS_ORPHANS_H
#define SMPI_LEAKS_REQUESTS_ORPHANS_H

struct request;

void orphans_init(int rank_count);
void orphans_destroy(void);

/* Keeps a reference to `request` until it is complete. */
void orphans_add_request(struct request* request);

#endif
