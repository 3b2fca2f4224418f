#include "runtime/checks/messages/unmatched_collectives.h"

#include "runtime/checks/messages/collective_tracker.h"
#include "runtime/simgrid/sim.h"

static struct collective_tracker tracker;

void unmatched_collectives_init(void)
{
  collective_tracker_init(&tracker);
}

void unmatched_collectives_destroy(void)
{
  collective_tracker_destroy(&tracker);
}

static struct collective_membership get_membership(const struct call_context* context,
                                                   const struct communicator* communicator, int root)
{
  struct comm_key key = comm_key_create(communicator);
  key.call = context->root;
  key.root = root;
  return (struct collective_membership){key, communicator->all_members, communicator_get_transport_rank(communicator)};
}

void unmatched_collectives_record_call(struct call_context* context, const struct communicator* communicator, int root)
{
  struct collective_arrival arrival = {++this_run.serial, sim_get_clock(), call_context_get_stack(context)};
  struct collective_instance* instance =
      collective_tracker_add_arrival(&tracker, get_membership(context, communicator, root), arrival);
  if (instance->missing_count == 0)
    collective_tracker_free_instance(&tracker, instance);
}

static void report_sequence(const struct collective_sequence* sequence, lost_message_predicate* is_lost)
{
  const struct collective_member* absent = sequence->members;
  while (absent->latest != nullptr)
    absent++;
  if (absent->world_rank == NO_RANK)
    return;
  g_autofree char* description = g_strdup_printf("rank %d never makes this call",
                                                 absent->world_rank - ranks.all[absent->world_rank].first_world_rank);
  for (int comm_rank = 0; comm_rank < sequence->key.size; comm_rank++) {
    int world_rank = sequence->members[comm_rank].world_rank;
    for (const GList* link = sequence->instances.head; link != nullptr; link = link->next) {
      const struct collective_arrival* arrival = ((const struct collective_instance*)link->data)->arrivals[comm_rank];
      if (arrival == nullptr)
        break;
      struct item item = {world_rank,
                          arrival->serial,
                          arrival->time,
                          ITEM_DESCRIBED,
                          .described = {g_intern_string(description)},
                          .fix = "have every member of the communicator call it"};
      if (is_lost(world_rank, absent->world_rank, arrival->serial))
        run_state_add_finding(KIND_MESSAGE, arrival->stack, &item, 1);
    }
  }
}

void unmatched_collectives_report(lost_message_predicate* is_lost)
{
  g_autoptr(GList) sequences = g_hash_table_get_keys(tracker.sequences);
  for (const GList* link = sequences; link != nullptr; link = link->next)
    report_sequence(link->data, is_lost);
}
