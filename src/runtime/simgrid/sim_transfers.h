/* SMPI's requests, below its MPI calls: no function here validates arguments or appears in a trace.
 *
 * A transfer is complete when its data has arrived, and finished when SMPI has also processed that. The module holds a
 * reference to each transfer, so it stays readable after a call of SMPI has finished it. A function lets other ranks
 * run only where that is stated. */
#ifndef SMPI_LEAKS_SIMGRID_SIM_TRANSFERS_H
#define SMPI_LEAKS_SIMGRID_SIM_TRANSFERS_H

#include <smpi/smpi.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum transfer_mode : uint8_t { TRANSFER_RECEIVE, TRANSFER_STANDARD, TRANSFER_BUFFERED, TRANSFER_SYNCHRONOUS };

/* All handles and the rank `peer` are SMPI's. */
struct transfer {
  enum transfer_mode mode;
  void* buffer;
  int count;
  MPI_Datatype type;
  int peer;
  int tag;
  MPI_Comm comm;
};

struct transfer_result {
  int error;
  int source; /* these three describe the message of a receive */
  int tag;
  int64_t byte_count;
  bool is_overtaken; /* for a probe: SMPI would match a later, eager message instead */
};

/* Starts `transfer`, and returns a reference to it. Other ranks may run. */
MPI_Request sim_transfer_post(const struct transfer* transfer);

/* Returns a reference to an inactive persistent request for `transfer`. */
MPI_Request sim_transfer_prepare(const struct transfer* transfer);

/* Adds a reference to `transfer`, and returns it. */
MPI_Request sim_transfer_ref(MPI_Request transfer);
void sim_transfer_unref(MPI_Request transfer);

/* Whether it is the request of a non-blocking collective, which stands for several transfers. */
bool sim_transfer_is_collective(MPI_Request transfer);
bool sim_transfer_is_persistent(MPI_Request transfer);

/* False for a buffered send and for MPI_PROC_NULL, which are complete at once. */
bool sim_transfer_has_activity(MPI_Request transfer);

/* Whether it no longer waits for a call of its peer. */
bool sim_transfer_is_matched(MPI_Request transfer);
bool sim_transfer_is_complete(MPI_Request transfer);
bool sim_transfer_is_finished(MPI_Request transfer);

/* Waits for `transfer` unless it is finished, and releases the reference. Other ranks may run. */
struct transfer_result sim_transfer_finish(MPI_Request transfer);

/* MPI_Waitany without the cost of preparing a trace. Returns the index. Other ranks may run. */
int sim_transfer_wait_for_any(int count, MPI_Request* transfers);

/* Cancels an unmatched receive, which must still be finished. */
void sim_transfer_cancel_receive(MPI_Request receive);

/* Ends the wait of one rank. Initialize it with zeros. */
struct wakeup {
  bool is_signalled; /* its rank clears this before it tests what it waits for */
  bool is_blocked;
  unsigned generation; /* the number of waits that have ended */
  void* actor;
  MPI_Request receive; /* never matched; it is cancelled to end a wait */
};

/* Blocks until one of the `count` transfers is complete or `wakeup` is signalled. */
void sim_wakeup_wait_for_transfers(struct wakeup* wakeup, const MPI_Request* transfers, int count);

/* For a rank or a timer. Other ranks may run. */
void sim_wakeup_signal(struct wakeup* wakeup);

#ifdef __cplusplus
}
#endif

#endif
