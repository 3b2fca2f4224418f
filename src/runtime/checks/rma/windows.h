/* The checks' record of one rank's window: its memory, its epochs, and its pending one-sided transfers.
 *
 * A transfer is an operation that the record references until a flush, a fence or the end of its epoch completes it.
 * That happens before the call goes on to the later stages: afterwards other ranks may already have written, legally,
 * into an origin buffer that lies in the window. The record stores the stack of each open epoch, to report epochs that
 * are nested or never closed. */
#ifndef SMPI_LEAKS_RMA_WINDOWS_H
#define SMPI_LEAKS_RMA_WINDOWS_H

#include "runtime/checks/operations/operation.h"
#include "runtime/checks/rma/epochs.h"
#include "runtime/objects/window.h"

enum { ALL_TARGETS = -1 };

struct tracked_window;

void windows_init(int rank_count);

/* Frees all windows and releases their operations, and reports nothing. Call it before operations_destroy. */
void windows_destroy(void);

struct tracked_window* tracked_window_new(struct call_context* context, const struct window* object);
uint64_t tracked_window_get_size(const struct tracked_window* window);

/* Takes ownership of `operation`, which references the application memory at `base`, until that is detached or `window`
 * is freed. */
void tracked_window_attach_memory(struct tracked_window* window, uintptr_t base, struct operation* operation);
void tracked_window_detach_memory(struct tracked_window* window, struct call_context* context, uintptr_t base);

/* Takes ownership of one reference to `operation`. */
void tracked_window_add_transfer(struct tracked_window* window, struct call_context* context, int target_comm_rank,
                                 struct operation* operation);

/* Call the first before a call that opens an epoch reaches SMPI, and the second after it has succeeded. */
void tracked_window_check_epoch_nesting(struct tracked_window* window, struct call_context* context,
                                        enum epoch_type type, int target_comm_rank);
void tracked_window_open_epoch(struct tracked_window* window, struct call_context* context, enum epoch_type type,
                               int target_comm_rank);

void tracked_window_close_epoch(struct tracked_window* window, struct call_context* context, enum epoch_type type,
                                int target_comm_rank);

/* Completes the transfers to `target_comm_rank`, or to ALL_TARGETS, that a lock or MPI_Win_start epoch covers. */
void tracked_window_flush(struct tracked_window* window, struct call_context* context, int target_comm_rank);

void tracked_window_record_fence(struct tracked_window* window, struct call_context* context);

/* Reports the epochs that are still open at MPI_Finalize. */
void windows_report_open_epochs(struct call_context* context);

/* Call before MPI_Win_free reaches SMPI: reports open epochs, and operations that use the memory that it frees. */
void tracked_window_check_free(struct tracked_window* window, struct call_context* context);

/* Reports open epochs, and frees `window`, which may be nullptr. */
void tracked_window_free(struct tracked_window* window, struct call_context* context);

#endif
