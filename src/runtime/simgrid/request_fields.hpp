// The data members of SMPI's Request, which SimGrid neither installs a header for nor exports accessors to.
#ifndef SMPI_LEAKS_SIMGRID_REQUEST_FIELDS_HPP
#define SMPI_LEAKS_SIMGRID_REQUEST_FIELDS_HPP

#include "runtime/simgrid/hidden_classes.hpp"

#include <simgrid/version.h>
#include <string>
#include <vector>

enum RequestFlag : unsigned {
  REQUEST_IS_PERSISTENT = 0x1,
  REQUEST_IS_RECEIVE = 0x8,
  REQUEST_IS_PROBE = 0x10,
  REQUEST_IS_FINISHED = 0x100,
  REQUEST_IS_MATCHED = 0x4000,
  REQUEST_IS_CANCELLED = 0x8000,
  REQUEST_IS_COLLECTIVE = 0x10000
};

// No call of the program matches a negative tag, and SMPI's collectives use much greater ones.
enum ReservedTag : int { TAG_WAKEUP = -1000000, TAG_HELD, TAG_RELEASED, TAG_UNDELIVERABLE };

struct RequestFields {
  void* vtable;
  int fortran_id;
  bool is_deleted;
  std::string call_location;
  void* buffer;
  void* unpacked_buffer;
  MPI_Datatype type;
  size_t capacity;
  aid_t source;
  aid_t destination;
  int tag;
  aid_t matched_source;
  int matched_tag;
  bool is_truncated;
  bool has_type_mismatch;
  size_t byte_count;
  MPI_Comm comm;
  simgrid::kernel::activity::CommImpl* activity; // nullptr for a detached send
  unsigned flags;
  bool is_detached;
  MPI_Request detached_sender;
  int reference_count;
#if SIMGRID_VERSION < 33400
  unsigned sequence_storage;
  unsigned& get_sequence_number() { return sequence_storage; }
#else
  std::vector<unsigned> sequence_storage;
  unsigned& get_sequence_number() { return sequence_storage.back(); }
#endif
  MPI_Op op;
};

inline RequestFields& get_fields(MPI_Request request)
{
  return *reinterpret_cast<RequestFields*>(request);
}

#endif
