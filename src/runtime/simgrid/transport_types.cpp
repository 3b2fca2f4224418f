#include "runtime/simgrid/transport_types.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <xbt/asserts.h>

namespace simgrid::smpi
{
// SimGrid exports these members but installs no header for the class.
class Datatype
{
public:
  Datatype(const char* name, int trace_id, int size, MPI_Aint lower_bound, MPI_Aint upper_bound, int flags);
  void ref();
  static void unref(MPI_Datatype type);

private:
  [[maybe_unused]] void* storage_[64]; // more than the members of any version
};
} // namespace simgrid::smpi

namespace
{
using simgrid::smpi::Datatype;

constexpr int FLAG_COMMITTED = 0x2;
constexpr int FLAG_CONTIGUOUS = 0x4;
constexpr int FLAG_DERIVED = 0x800;

// The last members of SimGrid's class.
struct DatatypeMembers {
  std::string name;
  std::string trace_id;
  size_t size;
  MPI_Aint lower_bound;
  MPI_Aint upper_bound;
  int flags;
  int reference_count;
  void* contents;
  MPI_Datatype original;
};

DatatypeMembers& get_members_at(MPI_Datatype type, size_t offset)
{
  return *reinterpret_cast<DatatypeMembers*>(reinterpret_cast<char*>(type) + offset);
}

// `original` is the only member of a basic type that points to MPI_DATATYPE_NULL.
size_t find_members_offset()
{
  const auto* words = reinterpret_cast<void* const*>(MPI_DOUBLE);
  const auto* original = std::find(words, words + sizeof(Datatype) / sizeof(void*), MPI_DATATYPE_NULL);
  size_t end = static_cast<size_t>(original + 1 - words) * sizeof(void*);
  xbt_assert(end >= sizeof(DatatypeMembers) && end <= sizeof(Datatype) &&
                 get_members_at(MPI_DOUBLE, end - sizeof(DatatypeMembers)).size == sizeof(double),
             "smpi-leaks does not support the layout of smpi::Datatype in this version of SimGrid");
  return end - sizeof(DatatypeMembers);
}

DatatypeMembers& get_members(MPI_Datatype type)
{
  static const size_t offset = find_members_offset();
  return get_members_at(type, offset);
}
} // namespace

MPI_Datatype transport_type_new(transport_type_description description)
{
  const DatatypeMembers& traced = get_members(description.traced_as);
  const char* name = description.traced_as == MPI_DATATYPE_NULL ? "" : traced.name.c_str();
  int flags = FLAG_COMMITTED | (description.is_derived ? FLAG_DERIVED : FLAG_CONTIGUOUS);
  auto* type = new Datatype(name, std::stoi(traced.trace_id), 0, 0, 0, flags);
  DatatypeMembers& members = get_members(type);
  members.size = static_cast<size_t>(description.size); // the constructor takes only an int
  members.upper_bound = description.size;
  members.original = transport_type_ref(description.matched_as);
  return transport_type_ref(type);
}

MPI_Datatype transport_type_ref(MPI_Datatype type)
{
  type->ref();
  return type;
}

void transport_type_unref(MPI_Datatype type)
{
  Datatype::unref(type);
}
