#include "runtime/checks/messages/bsend_space.h"

#include "runtime/checks/messages/unmatched_sends.h"

#include <smpi/smpi.h>

/* Reference-counted, since its messages may outlive the detach. */
struct attachment {
  uintptr_t start;
  int64_t capacity;
  int64_t used_bytes;
  stack_id stack;
};

struct reservation {
  struct attachment* attachment;
  int64_t byte_count;
};

static struct bsend_space {
  struct attachment** attachments; /* by world rank; nullptr while no buffer is attached */
  int rank_count;
  struct unmatched_sends reservations;
} bsend_space;

void bsend_space_init(int rank_count)
{
  bsend_space = (struct bsend_space){g_new0(struct attachment*, rank_count), rank_count};
}

void bsend_space_attach_buffer(struct call_context* context, uintptr_t start, int64_t capacity)
{
  struct attachment attachment = {start, capacity, .stack = call_context_get_stack(context)};
  bsend_space.attachments[context->rank->world_rank] = g_rc_box_dup(sizeof attachment, &attachment);
}

void bsend_space_detach_buffer(int world_rank)
{
  g_clear_pointer(&bsend_space.attachments[world_rank], g_rc_box_release);
}

static void release_reservation(void* value, [[maybe_unused]] struct call_context* receive)
{
  struct reservation* reservation = value;
  reservation->attachment->used_bytes -= reservation->byte_count;
  g_rc_box_release(reservation->attachment);
  g_free(reservation);
}

void bsend_space_destroy(void)
{
  unmatched_sends_clear(&bsend_space.reservations, release_reservation);
  for (int world_rank = 0; world_rank < bsend_space.rank_count; world_rank++)
    bsend_space_detach_buffer(world_rank);
  g_free(bsend_space.attachments);
  bsend_space = (struct bsend_space){};
}

static void report_overrun(struct call_context* context, struct attachment attachment, int64_t byte_count)
{
  struct item item = call_context_create_item(context);
  item.type = ITEM_OVERRUN;
  item.overrun = (struct overrun_item){{attachment.start, "attached buffer"},
                                       (uint64_t)attachment.capacity,
                                       attachment.used_bytes,
                                       (uint64_t)byte_count};
  item.related[RELATION_ATTACHED] = traces_get(attachment.stack);
  item.fix = "give MPI_Buffer_attach the MPI_Pack_size plus MPI_BSEND_OVERHEAD of every message that may be "
             "unreceived at the same time";
  run_state_add_and_print_finding(KIND_BUFFER_OVERRUN, call_context_get_stack(context), &item);
}

[[gnu::noinline]] void bsend_space_add_reservation(struct call_context* context, struct message_reference reference,
                                                   int64_t byte_count)
{
  byte_count += MPI_BSEND_OVERHEAD;
  if (byte_count <= 0)
    return;
  struct attachment* attachment = bsend_space.attachments[context->rank->world_rank];
  if (attachment == nullptr || byte_count > attachment->capacity - attachment->used_bytes) {
    report_overrun(context, attachment != nullptr ? *attachment : (struct attachment){}, byte_count);
    return;
  }
  struct reservation* reservation = g_new(struct reservation, 1);
  *reservation = (struct reservation){g_rc_box_acquire(attachment), byte_count};
  attachment->used_bytes += byte_count;
  if (!unmatched_sends_insert(&bsend_space.reservations, reference, reservation))
    release_reservation(reservation, nullptr);
}

[[gnu::noinline]] void bsend_space_cancel_reservation(struct envelope envelope, uint64_t serial)
{
  struct reservation* reservation = unmatched_sends_remove(&bsend_space.reservations, envelope, serial);
  if (reservation != nullptr)
    release_reservation(reservation, nullptr);
}

void bsend_space_match_receive(struct call_context* receive, struct envelope envelope)
{
  if (UNLIKELY(!unmatched_sends_is_empty(&bsend_space.reservations)))
    unmatched_sends_match_receive(&bsend_space.reservations, receive, envelope, release_reservation);
}
