// SimGrid exports these members but installs no header for their classes.
#ifndef SMPI_LEAKS_SIMGRID_HIDDEN_CLASSES_HPP
#define SMPI_LEAKS_SIMGRID_HIDDEN_CLASSES_HPP

#include <memory>
#include <simgrid/s4u/Mailbox.hpp>
#include <smpi/smpi.h>
#include <vector>
#include <xbt/Extendable.hpp>

namespace simgrid::smpi
{
class Group
{
public:
  aid_t actor(int rank) const;
  int rank(aid_t actor) const;
  int incl(int count, const int* ranks, MPI_Group* result) const;
  void ref();
  static void unref(MPI_Group group);
};

class Comm
{
public:
  Comm(MPI_Group group, std::shared_ptr<Topo> topology, bool is_smp, int id);
  static void destroy(Comm* comm);
  void set_errhandler(MPI_Errhandler errhandler);
  void add_rma_win(MPI_Win window);
  void remove_rma_win(MPI_Win window);
  int id() const;
  int size() const;
  int rank() const;
  Group* group();
  void increment_received_messages_count(int source, int destination, int tag);
  unsigned get_received_messages_count(int source, int destination, int tag);
};

class ActorExt
{
public:
  static xbt::Extension<s4u::Actor, ActorExt> EXTENSION_ID;
  s4u::MutexPtr mailboxes_mutex() const;
};

class Request
{
public:
  void cancel();
  std::vector<MPI_Request> get_nbc_requests() const;
  static void unref(MPI_Request* request);
  static int wait(MPI_Request* request, MPI_Status* status);
  static int waitany(int count, MPI_Request* requests, MPI_Status* status);
  static bool match_recv(void* receive, void* send, kernel::activity::CommImpl* activity);
  static MPI_Request send_init(const void* buffer, int count, MPI_Datatype type, int destination, int tag,
                               MPI_Comm comm);
  static MPI_Request bsend_init(const void* buffer, int count, MPI_Datatype type, int destination, int tag,
                                MPI_Comm comm);
  static MPI_Request ssend_init(const void* buffer, int count, MPI_Datatype type, int destination, int tag,
                                MPI_Comm comm);
  static MPI_Request recv_init(void* buffer, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm);
  static MPI_Request isend(const void* buffer, int count, MPI_Datatype type, int destination, int tag, MPI_Comm comm);
  static MPI_Request ibsend(const void* buffer, int count, MPI_Datatype type, int destination, int tag, MPI_Comm comm);
  static MPI_Request issend(const void* buffer, int count, MPI_Datatype type, int destination, int tag, MPI_Comm comm);
  static MPI_Request irecv(void* buffer, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm);
};
} // namespace simgrid::smpi

namespace simgrid::kernel::activity
{
class ActivityImpl
{
public:
  const char* get_state_str() const;
  bool test(actor::ActorImpl* issuer);
};

class CommImpl : public ActivityImpl
{
public:
  void finish();
  CommImpl& set_src_buff(unsigned char* buffer, size_t size);
  CommImpl& set_mailbox(MailboxImpl* mailbox);
};

// The kind of a probe is an int up to SimGrid 3.35, where 0 looks for sends, and later an enum, where 1 does.
template <class Kind, class... Rest> Kind deduce_probe_kind(ActivityImplPtr (s4u::Mailbox::*iprobe)(Kind, Rest...));

class MailboxImpl
{
public:
  using ProbeKind = decltype(deduce_probe_kind(&s4u::Mailbox::iprobe));
  static constexpr auto FOR_SENDS = static_cast<ProbeKind>(std::is_enum_v<ProbeKind>);
  static constexpr auto FOR_RECEIVES = static_cast<ProbeKind>(!std::is_enum_v<ProbeKind>);
  void remove(const CommImplPtr& activity);
  CommImplPtr iprobe(ProbeKind kind, const std::function<bool(void*, void*, CommImpl*)>& matches, void* data);
};
} // namespace simgrid::kernel::activity

#endif
