#include "runtime/checks/messages/message_state.h"

static constexpr guint MIN_SWEEP_MARGIN = 1024;

struct message_state message_state;

static void clear_deferred_receive(void* receive)
{
  g_free(((struct deferred_receive*)receive)->leak);
}

void message_state_init(int rank_count)
{
  message_state = (struct message_state){
      .ranks = g_new0(struct rank_messages, rank_count),
      .channels = envelope_create_set(),
      .sweep_threshold = MIN_SWEEP_MARGIN,
      .sweep_margin = MIN_SWEEP_MARGIN + 8 * (guint)MIN(rank_count, 1 << 14),
      .deferred_receives = g_array_new(FALSE, FALSE, sizeof(struct deferred_receive)),
  };
  g_array_set_clear_func(message_state.deferred_receives, clear_deferred_receive);
}

void message_state_destroy(void)
{
  g_array_unref(message_state.deferred_receives);
  g_hash_table_unref(message_state.channels);
  object_pool_destroy(&message_state.message_pool);
  object_pool_destroy(&message_state.channel_pool);
  g_free(message_state.ranks);
  message_state = (struct message_state){};
}
