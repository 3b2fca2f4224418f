#include "runtime/simgrid/sim_disks.h"

#include "common/options/environment.h"

#include <algorithm>
#include <cstring>
#include <glib.h>
#include <simgrid/plugins/file_system.h>
#include <simgrid/s4u/Disk.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Host.hpp>
#include <string_view>

using simgrid::s4u::Disk;
using simgrid::s4u::FileSystemDiskExt;
using simgrid::s4u::Host;

bool sim_disks_has_user_disks()
{
  return std::ranges::any_of(simgrid::s4u::Engine::get_instance()->get_all_hosts(), [](const Host* host) {
    return std::ranges::any_of(host->get_disks(),
                               [](const Disk* disk) { return disk->get_property(GENERATED_DISK_PROPERTY) == nullptr; });
  });
}

char* sim_disks_resolve_path(const char* path, int64_t* size)
{
  const auto disks = Host::current()->get_disks();
  if (disks.empty())
    return nullptr;
  g_autofree char* absolute_path =
      *path == '/' ? g_strdup(path)
                   : g_strconcat(sg_disk_get_mount_point(disks.front()), "/",
                                 g_str_has_prefix(path, "./") ? path + std::strlen("./") : path, nullptr);
  const Disk* mounted = nullptr;
  size_t mount_length = 0;
  for (const Disk* disk : disks) {
    const char* mount_point = sg_disk_get_mount_point(disk);
    if (g_str_has_prefix(absolute_path, mount_point) && std::strlen(mount_point) > mount_length) {
      mounted = disk;
      mount_length = std::strlen(mount_point);
    }
  }
  if (mounted == nullptr)
    return nullptr;
  *size = 0;
  // The list has the paths below the mount point, with their leading slash.
  if (const auto* content = mounted->extension<FileSystemDiskExt>()->get_content(); content != nullptr) {
    auto entry = content->find(std::string_view(absolute_path + (mount_length == 1 ? 0 : mount_length)));
    *size = entry == content->end() ? 0 : static_cast<int64_t>(entry->second);
  }
  return g_strdup(absolute_path);
}

namespace
{
using DiskContent = std::map<std::string, sg_size_t, std::less<>>;
using ContentMember = std::unique_ptr<DiskContent> FileSystemDiskExt::*;

// The member is private, but an explicit instantiation may name it.
ContentMember get_content_member();
template <ContentMember member> struct ContentAccessor {
  friend ContentMember get_content_member() { return member; }
};
template struct ContentAccessor<&FileSystemDiskExt::content_>;
} // namespace

void sim_disks_create_contents()
{
  for (const Disk* disk : Host::current()->get_disks()) {
    std::unique_ptr<DiskContent>& content = disk->extension<FileSystemDiskExt>()->*get_content_member();
    if (content == nullptr)
      content = std::make_unique<DiskContent>();
  }
}
