/* The state of the pipeline's first stage, and the functions that bracket it.
 *
 * A wrapper begins a call by finding the running rank, acquiring the global lock and making the call's context current.
 * It checks the input handles and runs the row's observer, then releases the lock while the later stages and SMPI run.
 * Afterwards it acquires the lock again, records the handles that were created or released, runs the second half of the
 * observer, and ends the call. */
#ifndef SMPI_LEAKS_INTERCEPT_CHECK_STAGE_H
#define SMPI_LEAKS_INTERCEPT_CHECK_STAGE_H

#include "runtime/intercept/call.h"
#include "runtime/state/bytes/byte_set.h"
#include "runtime/state/pool/object_pool.h"

/* The arrays of a call with a REQUESTS argument. They are reused, and grow to the largest count. */
struct request_storage {
  void* pool_link;
  int capacity;
  int status_capacity;
  slot_id* requests;
  MPI_Status* statuses;
};

struct check_stage {
  /* The number of calls that are still to run with the computation timer paused. The first calls of a run execute cold
   * code on empty tables, and would otherwise delay the first rank on the simulated clock. */
  int cold_call_count;
  struct object_pool request_storage_pool;
  GPtrArray* request_storages;         /* those of the pool that own arrays */
  struct byte_set target_bytes;        /* temporary storage for the target of a one-sided call */
  struct operation** attached_buffers; /* by world rank: that of MPI_Buffer_attach, or nullptr */
};

extern struct check_stage check_stage;

void check_stage_init(int rank_count);
void check_stage_destroy(void);

/* Initializes `call` except for its arguments and route, and acquires the global lock. `frame` is that of the wrapper.
 * Returns false, with neither done, if the caller is no rank or the run has ended. */
bool check_stage_begin_call(struct call* call, const struct call_row* row, const uintptr_t* frame,
                            enum binding binding);

/* Release the global lock before the next stage, and acquire it again afterwards. */
void check_stage_suspend_call(const struct call* call);
void check_stage_resume_call(const struct call* call);

/* Restores the enclosing call context, and releases the global lock. */
void check_stage_end_call(const struct call* call);

/* In a custom simulator, an actor becomes a rank when its MPI_Init returns. */
void check_stage_register_rank(void);

#endif
