#include "runtime/conformance/communicators/creation_backlog.h"

#include "runtime/conformance/communicators/rendezvous.h"
#include "runtime/conformance/requests/request.h"

static constexpr int MAX_BACKLOG = 1024;

/* By world rank: the number of communicators of which it is rank 0, and that some member has not yet created. */
static int* backlogs;

void creation_backlog_init(int rank_count)
{
  backlogs = g_new0(int, rank_count);
}

void creation_backlog_destroy(void)
{
  g_clear_pointer(&backlogs, g_free);
}

/* The data of the rendezvous is the request on which rank 0 waits, if it does. */
void creation_backlog_record_creation(struct communicator* communicator)
{
  int* backlog = &backlogs[communicator->all_members->world_ranks[0]];
  struct rendezvous* rendezvous = rendezvous_join(communicator, nullptr);
  bool is_last = rendezvous->left_count + 1 == rendezvous->member_count;
  *backlog += (communicator->rank == 0) - is_last;
  bool must_wait = communicator->rank == 0 && !is_last && *backlog > MAX_BACKLOG;
  if (must_wait) {
    rendezvous->data = request_new(communicator, nullptr, nullptr);
    request_add_event(rendezvous->data);
  }
  struct request* request = rendezvous->data;
  rendezvous_leave(rendezvous);
  if (must_wait)
    request_wait_or_publish(request, nullptr, MPI_STATUS_IGNORE);
  else if (is_last && request != nullptr)
    request_signal_event(request);
}
