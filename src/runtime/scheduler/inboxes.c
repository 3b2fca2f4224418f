#include "runtime/scheduler/inboxes.h"

#include "runtime/scheduler/choices.h"
#include "runtime/simgrid/sim.h"
#include "runtime/simgrid/sim_control.h"

#include <glib.h>

struct inbox {
  GArray* entries; /* struct inbox_entry */
  uint64_t send_count;
  struct rank_waiter waiter;
};

static struct inboxes {
  struct inbox* ranks; /* by world rank */
  int rank_count;
} inboxes;

void inboxes_init(int rank_count)
{
  inboxes = (struct inboxes){g_new0(struct inbox, rank_count), rank_count};
  for (int world_rank = 0; world_rank < rank_count; world_rank++)
    inboxes.ranks[world_rank].entries = g_array_new(FALSE, FALSE, sizeof(struct inbox_entry));
}

void inboxes_destroy(void)
{
  for (int world_rank = 0; world_rank < inboxes.rank_count; world_rank++)
    g_array_unref(inboxes.ranks[world_rank].entries);
  g_free(inboxes.ranks);
  inboxes = (struct inboxes){};
}

struct inbox_entry* inboxes_find_entry(int receiver_world_rank, int context, int source_comm_rank)
{
  GArray* entries = inboxes.ranks[receiver_world_rank].entries;
  for (guint i = 0; i < entries->len; i++) {
    struct inbox_entry* entry = &g_array_index(entries, struct inbox_entry, i);
    if (entry->context == context && entry->source_comm_rank == source_comm_rank)
      return entry;
  }
  return nullptr;
}

void inboxes_record_send(int sender_world_rank, int receiver_world_rank, int context, int source_comm_rank)
{
  struct inbox_entry* entry = inboxes_find_entry(receiver_world_rank, context, source_comm_rank);
  if (entry != nullptr) {
    entry->message_count++;
  } else {
    struct inbox_entry new_entry = {context, source_comm_rank, 1,
                                    sender_world_rank == receiver_world_rank ? 0 : choices_draw_miss_count()};
    g_array_append_val(inboxes.ranks[receiver_world_rank].entries, new_entry);
  }
  inboxes.ranks[receiver_world_rank].send_count++;
  sim_control_wake_rank(&inboxes.ranks[receiver_world_rank].waiter);
}

void inboxes_record_receive(int receiver_world_rank, int context, int source_comm_rank)
{
  GArray* entries = inboxes.ranks[receiver_world_rank].entries;
  struct inbox_entry* entry = inboxes_find_entry(receiver_world_rank, context, source_comm_rank);
  if (entry == nullptr)
    return;
  entry->miss_count = 0;
  if (--entry->message_count == 0)
    g_array_remove_index(entries, (guint)(entry - &g_array_index(entries, struct inbox_entry, 0)));
}

int* inboxes_list_sources(int receiver_world_rank, int context, int* count)
{
  const GArray* entries = inboxes.ranks[receiver_world_rank].entries;
  int* sources = g_new(int, entries->len);
  *count = 0;
  for (guint i = 0; i < entries->len; i++) {
    if (g_array_index(entries, struct inbox_entry, i).context == context)
      sources[(*count)++] = g_array_index(entries, struct inbox_entry, i).source_comm_rank;
  }
  return sources;
}

uint64_t inboxes_get_send_count(int receiver_world_rank)
{
  return inboxes.ranks[receiver_world_rank].send_count;
}

void inboxes_wait_for_send(int receiver_world_rank, double timeout)
{
  sim_control_block_rank(&inboxes.ranks[receiver_world_rank].waiter, timeout);
}
