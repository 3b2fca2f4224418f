#include "runtime/simgrid/sim_transfers.h"

#include "runtime/simgrid/request_fields.hpp"
#include "runtime/simgrid/simulation_scope.hpp"

extern "C" {
#include "common/errors.h"
}

#include <algorithm>
#include <cstring>
#include <simgrid/s4u/Actor.hpp>
#if __has_include(<simgrid/simcall.hpp>)
#include <simgrid/simcall.hpp>
#else
#include <simgrid/simix.hpp>
#endif

using simgrid::smpi::Request;

// SimGrid's template for this needs a newer libstdc++ than Debian 12's when GCC 16 compiles it.
static void run_in_kernel(const std::function<void()>& code)
{
  if (simgrid::s4u::Actor::is_maestro())
    code();
  else
    simcall_run_answered(code, nullptr);
}

MPI_Request sim_transfer_ref(MPI_Request transfer)
{
  RequestFields& fields = get_fields(transfer);
  // SMPI gives this operator to every request but those of reductions and one-sided calls.
  static bool is_layout_verified = false;
  if (!is_layout_verified && (fields.flags & ~0xffU) == 0) {
    if (fields.op != MPI_REPLACE)
      fatal_error("the layout of the requests of %s is not supported", SIMGRID_VERSION_STRING);
    is_layout_verified = true;
  }
  fields.reference_count++;
  return transfer;
}

void sim_transfer_unref(MPI_Request transfer)
{
  Request::unref(&transfer);
}

MPI_Request sim_transfer_post(const transfer* transfer)
{
  const SimulationScope scope;
  auto [mode, buffer, count, type, peer, tag, comm] = *transfer;
  if (mode == TRANSFER_RECEIVE)
    return sim_transfer_ref(Request::irecv(buffer, count, type, peer, tag, comm));
  auto* send = mode == TRANSFER_BUFFERED ? Request::ibsend : Request::isend;
  return sim_transfer_ref(
      (mode == TRANSFER_SYNCHRONOUS ? Request::issend : send)(buffer, count, type, peer, tag, comm));
}

MPI_Request sim_transfer_prepare(const transfer* transfer)
{
  auto [mode, buffer, count, type, peer, tag, comm] = *transfer;
  if (mode == TRANSFER_RECEIVE)
    return Request::recv_init(buffer, count, type, peer, tag, comm);
  auto* send = mode == TRANSFER_BUFFERED ? Request::bsend_init : Request::send_init;
  return (mode == TRANSFER_SYNCHRONOUS ? Request::ssend_init : send)(buffer, count, type, peer, tag, comm);
}

bool sim_transfer_is_collective(MPI_Request transfer)
{
  return (get_fields(transfer).flags & REQUEST_IS_COLLECTIVE) != 0;
}

bool sim_transfer_is_persistent(MPI_Request transfer)
{
  return (get_fields(transfer).flags & REQUEST_IS_PERSISTENT) != 0;
}

bool sim_transfer_is_finished(MPI_Request transfer)
{
  return (get_fields(transfer).flags & REQUEST_IS_FINISHED) != 0;
}

bool sim_transfer_has_activity(MPI_Request transfer)
{
  return get_fields(transfer).activity != nullptr;
}

static bool has_state(MPI_Request transfer, const char* state)
{
  const auto* activity = get_fields(transfer).activity;
  return activity != nullptr && std::strcmp(activity->get_state_str(), state) == 0;
}

bool sim_transfer_is_matched(MPI_Request transfer)
{
  return !has_state(transfer, "WAITING");
}

// Returns `transfer`, one of the transfers of a collective, or nullptr if all are complete.
static MPI_Request find_incomplete_transfer(MPI_Request transfer)
{
  auto is_incomplete = [](MPI_Request part) {
    return part != MPI_REQUEST_NULL && (has_state(part, "WAITING") || has_state(part, "RUNNING"));
  };
  if (!sim_transfer_is_collective(transfer))
    return is_incomplete(transfer) ? transfer : nullptr;
  std::vector<MPI_Request> parts = transfer->get_nbc_requests();
  auto found = std::ranges::find_if(parts, is_incomplete);
  return found == parts.end() ? nullptr : *found;
}

bool sim_transfer_is_complete(MPI_Request transfer)
{
  return find_incomplete_transfer(transfer) == nullptr;
}

static transfer_result get_receive_result(const RequestFields& fields)
{
  int mismatch_error = fields.has_type_mismatch ? MPI_ERR_TYPE : MPI_SUCCESS;
  return {fields.is_truncated ? MPI_ERR_TRUNCATE : mismatch_error,
          fields.comm->group()->rank(fields.source == MPI_ANY_SOURCE ? fields.matched_source : fields.source),
          fields.tag == MPI_ANY_TAG ? fields.matched_tag : fields.tag, static_cast<int64_t>(fields.byte_count)};
}

transfer_result sim_transfer_finish(MPI_Request transfer)
{
  const RequestFields& fields = get_fields(transfer);
  if (!sim_transfer_is_finished(transfer)) {
    const SimulationScope scope;
    MPI_Request handle = transfer;
    Request::wait(&handle, MPI_STATUS_IGNORE);
  }
  if ((fields.flags & REQUEST_IS_CANCELLED) != 0) {
    // The wait has ended with an exception, which leaves the actor with a dangling pointer to the observer of that
    // simulated call. A wait for several transfers would read it. Any other simulated call replaces it.
    const SimulationScope scope;
    run_in_kernel([] {});
  }
  bool has_message = (fields.flags & (REQUEST_IS_RECEIVE | REQUEST_IS_CANCELLED)) == REQUEST_IS_RECEIVE &&
                     fields.source != MPI_PROC_NULL;
  transfer_result result =
      has_message ? get_receive_result(fields) : transfer_result{MPI_SUCCESS, MPI_PROC_NULL, MPI_ANY_TAG, 0};
  sim_transfer_unref(transfer);
  return result;
}

int sim_transfer_wait_for_any(int count, MPI_Request* transfers)
{
  const SimulationScope scope;
  return Request::waitany(count, transfers, MPI_STATUS_IGNORE);
}

void sim_transfer_cancel_receive(MPI_Request receive)
{
  // A message that SMPI has rejected as out of sequence leaves these set.
  get_fields(receive).flags &= ~REQUEST_IS_MATCHED;
  receive->cancel();
}

void sim_wakeup_wait_for_transfers(wakeup* wakeup, const MPI_Request* transfers, int count)
{
  const SimulationScope scope;
  if (wakeup->receive == MPI_REQUEST_NULL) {
    wakeup->actor = simgrid::s4u::Actor::self()->get_impl();
    wakeup->receive = Request::irecv(nullptr, 0, MPI_BYTE, 0, TAG_WAKEUP, MPI_COMM_WORLD);
  }
  std::vector<MPI_Request> awaited(count + 1, wakeup->receive);
  std::transform(transfers, transfers + count, awaited.begin(), find_incomplete_transfer);
  if (wakeup->is_signalled || std::ranges::contains(awaited, nullptr))
    return;
  wakeup->is_blocked = true;
  int index = Request::waitany(count + 1, awaited.data(), MPI_STATUS_IGNORE);
  wakeup->is_blocked = false;
  wakeup->generation++;
  if (index == count)
    wakeup->receive = MPI_REQUEST_NULL;
  else if (sim_transfer_is_complete(wakeup->receive))
    Request::unref(&wakeup->receive);
}

// The kernel runs this after the wait of the blocked rank, which has been requested before. A later wait may not have
// reached the kernel yet, but its rank has seen the signal.
static void end_wait(wakeup* wakeup)
{
  if (!wakeup->is_blocked)
    return;
  run_in_kernel([wakeup, generation = wakeup->generation] {
    if (wakeup->generation != generation)
      return;
    wakeup->receive->cancel();
    // Unlike finish(), this raises no exception in the rank.
    get_fields(wakeup->receive).activity->test(static_cast<simgrid::kernel::actor::ActorImpl*>(wakeup->actor));
  });
}

void sim_wakeup_signal(wakeup* wakeup)
{
  bool needs_wakeup = wakeup->is_blocked && !wakeup->is_signalled;
  wakeup->is_signalled = true;
  if (!needs_wakeup)
    return;
  if (simgrid::s4u::Actor::is_maestro()) {
    end_wait(wakeup);
  } else {
    const SimulationScope scope;
    end_wait(wakeup);
  }
}
