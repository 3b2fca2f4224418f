#include "runtime/conformance/requests/orphans.h"

#include "runtime/conformance/requests/engine.h"
#include "runtime/intercept/pipeline.h"

/* Only a send can wait for a later poll without an effect on the program. */
static constexpr guint MAX_POLLED_SENDS = 4;

struct rank_orphans {
  GQueue sends;
  GQueue others;
};

static struct orphans {
  struct rank_orphans* ranks; /* by world rank */
  int rank_count;
} orphans;

static bool is_matched_receive(const struct request* request)
{
  return request->part_count == 1 && request->parts[0].sets_status &&
         sim_transfer_is_matched(request->parts[0].transfer);
}

/* Polls the first `count` requests of `queue`, and moves those that stay pending to its end. */
static void poll_requests(GQueue* queue, guint count)
{
  for (GList* link; count-- > 0 && (link = g_queue_pop_head_link(queue)) != nullptr;) {
    if (is_matched_receive(link->data))
      request_wait(link->data);
    if (request_poll(link->data)) {
      object_unref(link->data);
      g_list_free_1(link);
    } else {
      g_queue_push_tail_link(queue, link);
    }
  }
}

static void poll_orphans(struct rank* rank)
{
  struct rank_orphans* own = &orphans.ranks[rank->world_rank];
  if (rank->finalized)
    return;
  poll_requests(&own->others, own->others.length);
  poll_requests(&own->sends, MIN(own->sends.length, MAX_POLLED_SENDS));
  rank->has_orphan_requests = own->sends.length != 0 || own->others.length != 0;
}

void orphans_init(int rank_count)
{
  orphans = (struct orphans){g_new0(struct rank_orphans, rank_count), rank_count};
  pipeline.poll_orphan_requests = poll_orphans;
}

void orphans_destroy(void)
{
  for (int world_rank = 0; world_rank < orphans.rank_count; world_rank++) {
    g_queue_clear(&orphans.ranks[world_rank].sends);
    g_queue_clear(&orphans.ranks[world_rank].others);
  }
  g_free(orphans.ranks);
  orphans = (struct orphans){};
}

void orphans_add_request(struct request* request)
{
  struct rank_orphans* own = &orphans.ranks[request->world_rank];
  bool is_send = request->finish == nullptr && request->part_count == 1 && !request->parts[0].sets_status;
  g_queue_push_tail(is_send ? &own->sends : &own->others, object_ref(request));
  ranks.all[request->world_rank].has_orphan_requests = true;
}
