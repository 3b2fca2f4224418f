/* A random program of non-blocking operations, whose results do not depend on timing.
 *
 * All ranks draw the same list of operations, and each posts its own part of them in list order. A rank waits only for
 * operations that it has already passed, so the program cannot deadlock. Receives are posted in the order of their
 * sends, and one from MPI_ANY_SOURCE has a tag of its own, so each matches one known message. */
#ifndef OPERATIONS_H
#define OPERATIONS_H

#include <mpi.h>
#include <stdint.h>
#include <stdio.h>

enum { MAX_SLOTS = 256, MAX_ELEMENTS = 20000 };

enum slot_kind { SLOT_SEND, SLOT_RECEIVE, SLOT_COLLECTIVE };

/* One request of this rank. */
struct slot {
  enum slot_kind kind;
  MPI_Request request;
  bool is_active;
  bool is_persistent;
  bool has_null_peer;
  int* buffer;
  int length; /* of `buffer` */
  MPI_Datatype type;
  char log[400];
};

struct program {
  int rank;
  uint64_t shared_state; /* of the random numbers that are equal on all ranks */
  uint64_t own_state;
  int slot_count;
  struct slot slots[MAX_SLOTS];
};

/* Returns a number in [0, `limit`). */
static inline int draw_number(uint64_t* state, int limit)
{
  *state = (*state * 6364136223846793005U) + 1442695040888963407U;
  return (int)((*state >> 33) % (uint64_t)limit);
}

[[gnu::format(printf, 2, 3)]] void append_to_log(struct slot* slot, const char* format, ...);
void log_receive_status(struct slot* slot, const MPI_Status* status);

/* Completes the request of `slot`, if it is active. */
void complete_slot(struct slot* slot);

/* Completes a random subset of the active requests, or all of them, with a random kind of call. */
void complete_requests(struct program* program, bool selects_all);

#endif
