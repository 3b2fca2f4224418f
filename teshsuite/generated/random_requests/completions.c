/* Completes requests, and logs what the standard specifies about their statuses and handles. */
#include "operations.h"

#include <sched.h>
#include <stdarg.h>
#include <string.h>

enum method { WAIT, TEST, GET_STATUS, WAITALL, TESTALL, WAITANY, TESTANY, WAITSOME, TESTSOME, METHOD_COUNT };

/* MPICH 4.0 gives a receive from MPI_PROC_NULL a wrong status, and never activates such a persistent request. So the
 * standard's results are substituted for those. */
#ifdef MPICH_VERSION
static constexpr bool IS_MPICH = true;
#else
static constexpr bool IS_MPICH = false;
#endif

/* It may include null and inactive requests. */
struct selection {
  int count;
  struct slot* slots[MAX_SLOTS];
  MPI_Request requests[MAX_SLOTS];
  MPI_Status statuses[MAX_SLOTS];
};

void append_to_log(struct slot* slot, const char* format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  size_t length = strlen(slot->log);
  vsnprintf(slot->log + length, sizeof slot->log - length, format, arguments);
  va_end(arguments);
}

/* The values of the constants differ between libraries. */
void log_receive_status(struct slot* slot, const MPI_Status* status)
{
  int count = 0;
  MPI_Get_count(status, slot->type, &count);
  int source = status->MPI_SOURCE == MPI_ANY_SOURCE ? -2 : status->MPI_SOURCE;
  if (status->MPI_SOURCE == MPI_PROC_NULL)
    source = -1;
  append_to_log(slot, " source=%d tag=%d count=%d", source, status->MPI_TAG == MPI_ANY_TAG ? -1 : status->MPI_TAG,
                count);
}

static void record_completion(struct slot* slot, MPI_Request request, const MPI_Status* status)
{
  int is_cancelled = 0;
  if (!slot->is_active) {
    if (status->MPI_SOURCE != MPI_ANY_SOURCE || status->MPI_TAG != MPI_ANY_TAG || request != slot->request)
      append_to_log(slot, " ERROR: the status of an inactive request is not empty");
    return;
  }
  if (slot->kind != SLOT_COLLECTIVE)
    MPI_Test_cancelled(status, &is_cancelled);
  if (slot->kind == SLOT_RECEIVE && slot->has_null_peer && IS_MPICH)
    append_to_log(slot, " source=-1 tag=-1 count=0");
  else if (slot->kind == SLOT_RECEIVE && !is_cancelled)
    log_receive_status(slot, status);
  unsigned checksum = 0;
  for (int i = 0; i < slot->length; i++)
    checksum = (31 * checksum) + (unsigned)slot->buffer[i];
  append_to_log(slot, " cancelled=%d null=%d data=%x;", is_cancelled, request == MPI_REQUEST_NULL, checksum);
  slot->request = request;
  slot->is_active = false;
}

static void complete_one(struct slot* slot, enum method method)
{
  MPI_Request request = slot->request;
  MPI_Status status;
  for (int is_complete = method == WAIT; !is_complete; sched_yield()) {
    if (method == TEST)
      MPI_Test(&request, &is_complete, &status);
    else
      MPI_Request_get_status(request, &is_complete, &status);
  }
  if (method != TEST)
    MPI_Wait(&request, &status);
  record_completion(slot, request, &status);
}

void complete_slot(struct slot* slot)
{
  complete_one(slot, WAIT);
}

static void complete_all(struct selection* selection, enum method method)
{
  int is_complete = method == WAITALL;
  if (method == WAITALL)
    MPI_Waitall(selection->count, selection->requests, selection->statuses);
  for (; !is_complete; sched_yield()) {
    MPI_Testall(selection->count, selection->requests, &is_complete, selection->statuses);
    for (int i = 0; !is_complete && i < selection->count; i++) {
      if (selection->requests[i] != selection->slots[i]->request)
        append_to_log(selection->slots[i], " ERROR: a failed MPI_Testall has changed the request");
    }
  }
  for (int i = 0; i < selection->count; i++)
    record_completion(selection->slots[i], selection->requests[i], &selection->statuses[i]);
}

/* Returns the number of `indices`, or MPI_UNDEFINED if no request is active. */
static int complete_some(struct selection* selection, enum method method, int* indices)
{
  int count = 1;
  if (method == WAITSOME)
    MPI_Waitsome(selection->count, selection->requests, &count, indices, selection->statuses);
  else if (method == TESTSOME)
    MPI_Testsome(selection->count, selection->requests, &count, indices, selection->statuses);
  else if (method == WAITANY)
    MPI_Waitany(selection->count, selection->requests, indices, selection->statuses);
  else
    MPI_Testany(selection->count, selection->requests, indices, &count, selection->statuses);
  return method <= TESTANY && count != 0 && indices[0] == MPI_UNDEFINED ? MPI_UNDEFINED : count;
}

static void complete_in_steps(struct selection* selection, enum method method)
{
  int indices[MAX_SLOTS];
  for (int count = 0; count != MPI_UNDEFINED; count = complete_some(selection, method, indices)) {
    for (int i = 0; i < count; i++) {
      struct slot* slot = selection->slots[indices[i]];
      if (!slot->is_active)
        append_to_log(slot, " ERROR: an inactive request is reported as complete");
      record_completion(slot, selection->requests[indices[i]], &selection->statuses[i]);
    }
    sched_yield();
  }
}

void complete_requests(struct program* program, bool selects_all)
{
  struct selection selection = {};
  enum method method = draw_number(&program->own_state, METHOD_COUNT);
  for (struct slot* slot = program->slots; slot < program->slots + program->slot_count; slot++) {
    if (draw_number(&program->own_state, slot->is_active ? 2 : 8) != 0 && !(selects_all && slot->is_active))
      continue;
    selection.slots[selection.count] = slot;
    selection.requests[selection.count++] = slot->request;
    if (slot->is_active)
      append_to_log(slot, " method=%d", method);
  }
  if (method >= WAITANY)
    complete_in_steps(&selection, method);
  else if (method >= WAITALL)
    complete_all(&selection, method);
  for (int i = 0; i < selection.count; i++) {
    if (method < WAITALL)
      complete_one(selection.slots[i], method);
    if (selection.slots[i]->has_null_peer && IS_MPICH)
      complete_slot(selection.slots[i]);
    if (selection.slots[i]->is_active)
      append_to_log(selection.slots[i], " ERROR: the request is still active");
  }
}
