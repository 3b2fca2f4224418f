/* Counts the unreceived messages for each rank, by sender and communicator.
 *
 * The first message from a sender draws the number of probes that will miss it. All messages of that sender on that
 * communicator become visible together, so that none overtakes another, and stay visible until all are received. */
#ifndef SMPI_LEAKS_SCHEDULER_INBOXES_H
#define SMPI_LEAKS_SCHEDULER_INBOXES_H

#include <stdint.h>

/* The unreceived messages from one sender on one communicator. */
struct inbox_entry {
  int context;
  int source_comm_rank;
  int message_count;
  int miss_count; /* the probes that are still to miss them */
};

void inboxes_init(int rank_count);
void inboxes_destroy(void);

void inboxes_record_send(int sender_world_rank, int receiver_world_rank, int context, int source_comm_rank);
void inboxes_record_receive(int receiver_world_rank, int context, int source_comm_rank);

/* Returns nullptr if there is no such entry. The pointer is valid until the calling rank yields. */
struct inbox_entry* inboxes_find_entry(int receiver_world_rank, int context, int source_comm_rank);

/* Returns the source_comm_rank of each entry with `context`, in an array of `*count` that the caller frees. */
int* inboxes_list_sources(int receiver_world_rank, int context, int* count);

/* Returns the number of sends to the rank so far. */
uint64_t inboxes_get_send_count(int receiver_world_rank);

/* Blocks the rank until the next send to it, or for `timeout` seconds. */
void inboxes_wait_for_send(int receiver_world_rank, double timeout);

#endif
