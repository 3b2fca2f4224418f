/* The functions that the tested code links to, and that no test may reach. */
#include <glib.h>

#define UNREACHED(name)                                                                                                \
  void name(void);                                                                                                     \
  void name(void)                                                                                                      \
  {                                                                                                                    \
    g_error("%s is not faked", #name);                                                                                 \
  }

UNREACHED(actors_has_ended)
UNREACHED(communicator_take_transport_error)
UNREACHED(errors_describe_error)
UNREACHED(errors_set_owner)
UNREACHED(exchanges_run_call)
UNREACHED(fatal_error_abort_run)
UNREACHED(group_from_handle)
UNREACHED(member_list_find_rank)
UNREACHED(operation_set_source)
UNREACHED(probing_find_message)
UNREACHED(sim_control_block_rank)
UNREACHED(sim_control_count_activities)
UNREACHED(sim_control_pause_call)
UNREACHED(sim_control_start_timer)
UNREACHED(sim_transfer_finish)
UNREACHED(sim_transfer_has_activity)
UNREACHED(sim_transfer_is_collective)
UNREACHED(sim_transfer_is_complete)
UNREACHED(sim_transfer_is_finished)
UNREACHED(sim_transfer_is_matched)
UNREACHED(sim_transfer_is_persistent)
UNREACHED(sim_transfer_post)
UNREACHED(sim_transfer_ref)
UNREACHED(sim_transfer_wait_for_any)
UNREACHED(sim_wakeup_wait_for_transfers)
UNREACHED(stacks_capture)
UNREACHED(staging_begin_receive)
UNREACHED(staging_begin_send)
UNREACHED(staging_end_transfer)
UNREACHED(threads_has_running_thread)
UNREACHED(time_calls_add_hooks)
