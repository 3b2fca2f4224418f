#include "runtime/simgrid/sim_messages.h"

#include "runtime/simgrid/request_fields.hpp"
#include "runtime/simgrid/simulation_scope.hpp"

#include <array>
#include <cstdio>
#include <map>
#include <simgrid/s4u/Actor.hpp>
#include <simgrid/s4u/Mutex.hpp>
#include <xbt/config.h>

using simgrid::kernel::activity::CommImpl;
using simgrid::kernel::activity::CommImplPtr;
using simgrid::kernel::activity::MailboxImpl;
using simgrid::s4u::Mailbox;
using simgrid::smpi::Request;

namespace
{
struct Mailboxes {
  MailboxImpl* main;
  MailboxImpl* eager; // nullptr unless smpi/async-small-thresh is set; its messages are transferred at once
};

// get_impl is protected.
struct MailboxAccessor : Mailbox {
  using Mailbox::get_impl;
};

std::map<aid_t, Mailboxes> mailboxes_by_actor;
} // namespace

static MailboxImpl* open_mailbox(const char* prefix, aid_t actor)
{
  /* In C++23, concatenating a temporary std::string needs a newer libstdc++ than Debian 12's. */
  std::array<char, 32> name{};
  std::snprintf(name.data(), name.size(), "%s-%ld", prefix, actor);
  return (Mailbox::by_name(name.data())->*&MailboxAccessor::get_impl)();
}

void sim_messages_open_mailboxes(MPI_Comm comm, int rank)
{
  aid_t actor = comm->group()->actor(rank);
  if (mailboxes_by_actor.contains(actor))
    return;
  const SimulationScope scope;
  bool has_eager_sends = sg_cfg_get_int("smpi/async-small-thresh") != 0;
  Mailboxes mailboxes{open_mailbox("SMPI", actor), has_eager_sends ? open_mailbox("small", actor) : nullptr};
  mailboxes_by_actor[actor] = mailboxes;
}

// A probe that matches nothing visits every transfer of its kind, and has no other effect.
template <class Visitor> static void visit_transfers(MailboxImpl* mailbox, MailboxImpl::ProbeKind kind, Visitor visit)
{
  auto visit_transfer = [&visit](void* /*probe*/, void* request, CommImpl* activity) {
    visit(static_cast<MPI_Request>(request), activity);
    return false;
  };
  if (mailbox != nullptr)
    mailbox->iprobe(kind, visit_transfer, nullptr);
}

static MPI_Request probe_mailbox(MailboxImpl* mailbox, bool is_eager, int source, int tag, MPI_Comm comm)
{
  MPI_Request probe = Request::recv_init(nullptr, 0, MPI_BYTE, source, tag, comm);
  get_fields(probe).flags |= REQUEST_IS_PROBE;
  MPI_Request message = nullptr;
  auto match_message = [&message](void* receive, void* send, CommImpl* activity) {
    message = static_cast<MPI_Request>(send);
    return Request::match_recv(receive, send, activity);
  };
  CommImplPtr found = mailbox->iprobe(MailboxImpl::FOR_SENDS, match_message, probe);
  if (found != nullptr && !is_eager)
    found->set_mailbox(mailbox);
  Request::unref(&probe);
  return found != nullptr ? message : nullptr;
}

// SMPI numbers its requests in the order of their creation.
static bool is_older(MPI_Request first, MPI_Request second)
{
  return get_fields(first).fortran_id < get_fields(second).fortran_id;
}

MPI_Request sim_messages_find_message(int source, int tag, MPI_Comm comm, transfer_result* result)
{
  const Mailboxes& mailboxes = mailboxes_by_actor.at(simgrid::s4u::this_actor::get_pid());
  MPI_Request eager = mailboxes.eager != nullptr ? probe_mailbox(mailboxes.eager, true, source, tag, comm) : nullptr;
  if (eager != nullptr)
    source = comm->group()->rank(get_fields(eager).source);
  MPI_Request message = probe_mailbox(mailboxes.main, false, source, tag, comm);
  if (eager != nullptr && (message == nullptr || is_older(eager, message)))
    message = eager;
  if (message == nullptr)
    return nullptr;
  const RequestFields& fields = get_fields(message);
  *result = {MPI_SUCCESS, comm->group()->rank(fields.source), fields.tag, static_cast<int64_t>(fields.byte_count),
             eager != nullptr && message != eager};
  return message;
}

// MailboxImpl::push takes its argument by value in some releases, which is passed like a reference.
[[gnu::weak]] void push_by_value(MailboxImpl* mailbox, const CommImplPtr& activity) __asm__(
    "_ZN7simgrid6kernel8activity11MailboxImpl4pushEN5boost13intrusive_ptrINS1_8CommImplEEE");
[[gnu::weak]] void push_by_reference(MailboxImpl* mailbox, const CommImplPtr& activity) __asm__(
    "_ZN7simgrid6kernel8activity11MailboxImpl4pushERKN5boost13intrusive_ptrINS1_8CommImplEEE");

static bool has_overlapping_receive(MailboxImpl* mailbox, const transfer& receive)
{
  bool has_overlap = false;
  visit_transfers(mailbox, MailboxImpl::FOR_RECEIVES, [&](MPI_Request earlier, CommImpl* /*activity*/) {
    const RequestFields& fields = get_fields(earlier);
    has_overlap |=
        fields.comm->id() == receive.comm->id() &&
        (fields.tag == receive.tag || fields.tag == MPI_ANY_TAG || (receive.tag == MPI_ANY_TAG && fields.tag >= 0)) &&
        (fields.source == MPI_ANY_SOURCE || receive.peer == MPI_ANY_SOURCE ||
         fields.source == receive.comm->group()->actor(receive.peer));
  });
  return has_overlap;
}

// A sender holds the mutex from its search of the mailboxes until it has posted its message.
void sim_messages_order_receives(const transfer* receive, int64_t capacity)
{
  if (capacity < sg_cfg_get_int("smpi/async-small-thresh"))
    return;
  sim_messages_open_mailboxes(receive->comm, receive->comm->rank());
  const Mailboxes& mailboxes = mailboxes_by_actor.at(simgrid::s4u::this_actor::get_pid());
  if (!has_overlapping_receive(mailboxes.eager, *receive))
    return;
  const SimulationScope scope;
  simgrid::s4u::MutexPtr mutex = simgrid::s4u::Actor::self()->extension<simgrid::smpi::ActorExt>()->mailboxes_mutex();
  mutex->lock();
  std::vector<CommImplPtr> activities;
  visit_transfers(mailboxes.eager, MailboxImpl::FOR_RECEIVES,
                  [&activities](MPI_Request /*earlier*/, CommImpl* activity) { activities.emplace_back(activity); });
  for (const CommImplPtr& activity : activities) {
    activity->set_mailbox(mailboxes.eager);
    mailboxes.eager->remove(activity);
    (push_by_value != nullptr ? push_by_value : push_by_reference)(mailboxes.main, activity);
  }
  mutex->unlock();
}

bool sim_messages_has_self_transfer(MPI_Comm comm)
{
  aid_t actor = simgrid::s4u::this_actor::get_pid();
  const Mailboxes& mailboxes = mailboxes_by_actor.at(actor);
  bool has_transfer = false;
  auto test_transfer = [&](MPI_Request request, CommImpl* /*activity*/) {
    const RequestFields& fields = get_fields(request);
    has_transfer |= (fields.source == actor || fields.source == MPI_ANY_SOURCE) && fields.comm->id() == comm->id() &&
                    (fields.tag >= 0 || fields.tag == MPI_ANY_TAG);
  };
  for (MailboxImpl* mailbox : {mailboxes.main, mailboxes.eager}) {
    visit_transfers(mailbox, MailboxImpl::FOR_SENDS, test_transfer);
    visit_transfers(mailbox, MailboxImpl::FOR_RECEIVES, test_transfer);
  }
  return has_transfer;
}

static sequence_position get_position(MPI_Request message, MPI_Comm comm)
{
  RequestFields& fields = get_fields(message);
  return {comm->id(), comm->group()->rank(fields.source), comm->group()->rank(fields.destination), fields.tag,
          fields.get_sequence_number()};
}

bool sim_messages_skip_position(sequence_position position, MPI_Comm comm)
{
  auto [context, source, destination, tag, number] = position;
  if (comm->id() != context || comm->get_received_messages_count(source, destination, tag) != number)
    return false;
  comm->increment_received_messages_count(source, destination, tag);
  return true;
}

void sim_messages_hold_message(MPI_Request message, MPI_Comm comm)
{
  sim_messages_skip_position(get_position(message, comm), comm);
  get_fields(sim_transfer_ref(message)).tag = TAG_HELD;
}

// A rank releases one message at a time, so the receive matches that one.
MPI_Request sim_messages_receive_held_message(MPI_Request message, const transfer* receive)
{
  RequestFields& fields = get_fields(message);
  sequence_position position = get_position(message, receive->comm);
  fields.tag = TAG_RELEASED;
  fields.get_sequence_number() =
      receive->comm->get_received_messages_count(position.source, position.destination, TAG_RELEASED);
  transfer retagged = *receive;
  retagged.tag = TAG_RELEASED;
  MPI_Request request = sim_transfer_post(&retagged);
  fields.tag = get_fields(request).tag = receive->tag;
  sim_transfer_unref(message);
  return request;
}

MPI_Request sim_messages_post_undeliverable(const transfer* send)
{
  transfer redirected = *send;
  redirected.peer = send->comm->rank();
  redirected.tag = TAG_UNDELIVERABLE;
  sim_messages_open_mailboxes(send->comm, redirected.peer);
  return sim_transfer_post(&redirected);
}

static CommImplPtr find_activity(MailboxImpl* mailbox, MPI_Request message)
{
  CommImplPtr found;
  visit_transfers(mailbox, MailboxImpl::FOR_SENDS, [&](MPI_Request request, CommImpl* activity) {
    if (request == message)
      found = activity;
  });
  return found;
}

// SimGrid does not cancel a detached send. Finishing its activity removes that from the mailbox and frees its data.
static bool remove_detached_message(MPI_Request send, const Mailboxes& mailboxes)
{
  if (find_activity(mailboxes.eager, send) != nullptr) {
    get_fields(send).tag = TAG_UNDELIVERABLE;
    return true;
  }
  CommImplPtr activity = find_activity(mailboxes.main, send);
  if (activity == nullptr)
    return false;
  if (get_fields(send).byte_count == 0)
    activity->set_src_buff(nullptr, 0); // SMPI has not copied the buffer
  activity->set_mailbox(mailboxes.main);
  activity->finish();
  sim_transfer_unref(send); // the receiver's reference
  return true;
}

bool sim_messages_cancel_send(MPI_Request send, sequence_position* position)
{
  RequestFields& fields = get_fields(send);
  if (fields.tag == TAG_HELD || fields.tag == TAG_RELEASED ||
      (fields.is_detached ? (fields.flags & REQUEST_IS_MATCHED) != 0 : sim_transfer_is_matched(send)))
    return false;
  const Mailboxes& mailboxes = mailboxes_by_actor.at(fields.destination);
  *position = get_position(send, fields.comm);
  if (fields.is_detached)
    return remove_detached_message(send, mailboxes);
  fields.activity->set_mailbox(mailboxes.main);
  fields.flags &= ~REQUEST_IS_MATCHED;
  send->cancel();
  return true;
}
