#include "runtime/conformance/rma/pending_transfers.h"

#include "runtime/conformance/requests/engine.h"
#include "runtime/simgrid/window_transport.h"

static constexpr int MAX_UNFLUSHED_COUNT = 1024;

struct pending_request {
  GList link; /* in the window's `pending_requests`; its data is the struct request */
  struct window* window;
  int target_rank;
};

void pending_transfers_count_transfer(struct window* window, int target_rank)
{
  if (target_rank == window->communicator->rank)
    return;
  int count = GPOINTER_TO_INT(g_hash_table_lookup(window->unflushed_counts, GINT_TO_POINTER(target_rank)));
  if (count == MAX_UNFLUSHED_COUNT) {
    window_transport_flush_target(window->transport, target_rank);
    pending_transfers_wait_for_requests(window, target_rank);
    count = 0;
  }
  g_hash_table_insert(window->unflushed_counts, GINT_TO_POINTER(target_rank), GINT_TO_POINTER(count + 1));
}

void pending_transfers_reset_count(struct window* window, int target_rank)
{
  if (target_rank == EVERY_TARGET)
    g_hash_table_remove_all(window->unflushed_counts);
  else
    g_hash_table_remove(window->unflushed_counts, GINT_TO_POINTER(target_rank));
}

static int remove_request(void* state, [[maybe_unused]] MPI_Status* status)
{
  struct pending_request* pending = state;
  g_queue_unlink(&pending->window->pending_requests, &pending->link);
  g_free(pending);
  return MPI_SUCCESS;
}

void pending_transfers_publish_request(struct window* window, int target_rank, MPI_Request smpi_request,
                                       MPI_Request* handle)
{
  struct pending_request* pending = g_new(struct pending_request, 1);
  struct request* request = request_new(window, remove_request, pending);
  *pending = (struct pending_request){{request}, window, target_rank};
  g_queue_push_tail_link(&window->pending_requests, &pending->link);
  request_add_smpi_request(request, smpi_request);
  request_wait_or_publish(request, handle, MPI_STATUS_IGNORE);
}

/* A wait removes its request from the queue, so they are collected first. */
void pending_transfers_wait_for_requests(struct window* window, int target_rank)
{
  GSList* requests = nullptr;
  for (const GList* link = window->pending_requests.tail; link != nullptr; link = link->prev) {
    if (target_rank == EVERY_TARGET || ((const struct pending_request*)link)->target_rank == target_rank)
      requests = g_slist_prepend(requests, object_ref(link->data));
  }
  for (const GSList* link = requests; link != nullptr; link = link->next)
    request_wait(link->data);
  g_slist_free_full(requests, object_unref);
}

void pending_transfers_record_flush(struct window* window, int target_rank)
{
  pending_transfers_reset_count(window, target_rank);
  pending_transfers_wait_for_requests(window, target_rank);
}
