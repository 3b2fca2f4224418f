/* The point-to-point calls. SMPI matches and transfers their messages, on the transport of their communicator. */
#ifndef SMPI_LEAKS_POINT_TO_POINT_POINT_TO_POINT_H
#define SMPI_LEAKS_POINT_TO_POINT_POINT_TO_POINT_H

void point_to_point_init(int rank_count);
void point_to_point_destroy(void);

/* Whether the actor of `world_rank` must outlive its main function: it has a freed request that is still pending, or a
 * send to it is being posted. */
bool point_to_point_needs_actor(int world_rank);

/* Records that the actor of `world_rank` is about to terminate. */
void point_to_point_record_exit(int world_rank);

#endif
