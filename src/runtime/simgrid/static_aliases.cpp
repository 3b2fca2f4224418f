#include "runtime/simgrid/static_aliases.h"

extern "C" {
#include "common/errors.h"
}

#include <cinttypes>
#include <cstdio>
#include <fstream>
#include <simgrid/s4u/Actor.hpp>
#include <string>
#include <sys/stat.h>

// NOLINTBEGIN(misc-use-internal-linkage): these are SimGrid's types
struct s_smpi_privatization_region_t {
  void* address;
  int file_descriptor;
};

namespace simgrid::smpi
{
class ActorExt
{
public:
  static xbt::Extension<s4u::Actor, ActorExt> EXTENSION_ID;
  s_smpi_privatization_region_t* privatized_region() const;
};
} // namespace simgrid::smpi
// NOLINTEND(misc-use-internal-linkage)

// Where the program sees its static variables.
static struct {
  uintptr_t start;
  uintptr_t byte_count;
} static_segment;

// The segment is the other mapping of the file of `region`, which belongs to the running rank.
static void locate_static_segment(const s_smpi_privatization_region_t* region)
{
  struct stat file{};
  fstat(region->file_descriptor, &file);
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    uintptr_t start = 0;
    uintptr_t offset = 0;
    uintmax_t inode = 0;
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the kernel writes valid numbers
    if (std::sscanf(line.c_str(), "%" SCNxPTR "-%*x %*3cs %" SCNxPTR " %*s %ju", &start, &offset, &inode) == 3 &&
        inode == file.st_ino && offset == 0 && start != reinterpret_cast<uintptr_t>(region->address)) {
      static_segment = {start, static_cast<uintptr_t>(file.st_size)};
      return;
    }
  }
  fatal_error("smpi/privatization:mmap: /proc/self/maps does not list the program's static variables");
}

char* static_aliases_get_own_alias()
{
  const auto* region = simgrid::s4u::Actor::self()->extension<simgrid::smpi::ActorExt>()->privatized_region();
  if (region == nullptr)
    return nullptr;
  if (static_segment.start == 0)
    locate_static_segment(region);
  return static_cast<char*>(region->address);
}

char* static_aliases_translate_address(char* alias, char* address)
{
  uintptr_t offset = reinterpret_cast<uintptr_t>(address) - static_segment.start;
  return alias != nullptr && offset < static_segment.byte_count ? alias + offset : address;
}
