/* Maps SimGrid's actors to world ranks.
 *
 * smpirun creates the ranks' actors with consecutive ids, so the `rank` property of one actor determines the ranks of
 * all. Any other actor belongs to the rank of its nearest ancestor that has one. In a custom simulator any actor may be
 * a rank, so each instance is registered in a table when its MPI_Init returns. */
#ifndef SMPI_LEAKS_SIMGRID_ACTORS_H
#define SMPI_LEAKS_SIMGRID_ACTORS_H

enum { NO_RANK = -1 };

/* Call once, when SimGrid is configured. */
void actors_init(void);
void actors_destroy(void);

/* In a custom simulator, assigns the next world ranks to the actors of the caller's MPI_COMM_WORLD, and returns the
 * name of their instance. The caller must have returned from MPI_Init. */
const char* actors_register_instance(void);

/* Returns 0 until the ranks are deployed. */
int actors_get_rank_count(void);

/* Returns NO_RANK in the simulator's own code, in static destructors and in threads that the program starts. */
int actors_get_current_rank(void);

/* SimGrid's context of the actor that this thread runs; reading it is much faster than sg_actor_self. It is nullptr in
 * threads that the program starts. */
extern thread_local void* actors_current_context __asm__("_ZN7simgrid6kernel7context7Context16current_context_E");

/* Returns the world rank that runs in `context` on another thread. Call only from a thread that the program started. */
int actors_get_rank_by_context(void* context);

/* Returns the world rank of the actor with id `actor`, or NO_RANK. */
int actors_get_rank(long actor);

/* Records that `world_rank` has left its main function, although its actor may still exist. Returns false if that was
 * already recorded, or if the caller is not the rank's main actor. */
bool actors_record_end(int world_rank);

/* Ends the calling rank with `status`, as SMPI's replacement of exit does. */
void actors_exit_current_rank(int status);

/* Whether `world_rank` has left its main function. */
bool actors_has_ended(int world_rank);

/* Kills the actors of the world ranks from `first` to before `end`. Does not return if the caller is one of them. */
void actors_kill_ranks(int first, int end);

#endif
