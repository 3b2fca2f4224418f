#include "runtime/privatization/copy_limits.h"

#include "runtime/privatization/libraries.h"
#include "runtime/simgrid/sim.h"

#include <string.h>
#include <sys/resource.h>
#include <sys/statvfs.h>

/* The resources that the copies of one rank use. */
struct footprint {
  size_t file_bytes;
  size_t new_loaded_bytes; /* of undecided libraries; the copies of the others may be on disk already */
  size_t static_tls_bytes; /* without the program's, which no policy changes */
  size_t mapping_count;
};

static struct footprint measure_footprint(void)
{
  constexpr size_t stack_mapping_count = 2;
  constexpr size_t extra_mapping_count = 2; /* the added segment and .bss */
  struct footprint sum = {.mapping_count = stack_mapping_count};
  for (guint i = 0; i < libraries_get_all()->len; i++) {
    const struct library* library = libraries_get_all()->pdata[i];
    if (!library->is_copied)
      continue;
    size_t file_size = (size_t)library->status.st_size;
    sum.file_bytes += file_size;
    if (!library->is_decided)
      sum.new_loaded_bytes += i == 0 ? file_size : library->file->loaded_size;
    sum.static_tls_bytes += i == 0 ? 0 : library->file->static_tls_size;
    sum.mapping_count += (size_t)library->file->segment_count + extra_mapping_count;
  }
  return sum;
}

static size_t get_available_mapping_count(void)
{
  constexpr size_t reserved_count = 2000;
  g_autofree char* text = nullptr;
  if (!g_file_get_contents("/proc/sys/vm/max_map_count", &text, nullptr, nullptr))
    return SIZE_MAX;
  size_t limit = g_ascii_strtoull(text, nullptr, 10);
  return limit - MIN(limit, reserved_count);
}

static size_t get_available_bytes(void)
{
  struct statvfs disk;
  return statvfs(sim_get_string_option("smpi/tmpdir"), &disk) == 0 && disk.f_blocks != 0 ? disk.f_bavail * disk.f_frsize
                                                                                         : SIZE_MAX;
}

static bool exceeds_file_size_limit(const struct library* library)
{
  constexpr size_t padding_size = 64 << 10;
  const struct elf_file* file = library->file;
  size_t added_size = 2 * file->strings.sh_size + file->symbols.sh_size + padding_size; /* an upper bound */
  struct rlimit limit;
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && (size_t)library->status.st_size + added_size > limit.rlim_cur;
}

char* copy_limits_find_violation(size_t rank_count)
{
  constexpr size_t spare_static_tls_bytes = 1024; /* glibc reserves about 1,600 bytes */
  for (guint i = 0; i < libraries_get_all()->len; i++) {
    const struct library* library = libraries_get_all()->pdata[i];
    if (library->is_decided)
      continue;
    if (!library->is_simulator_library && library->file == nullptr)
      return g_strdup_printf("the symbols of %s cannot be read", library->path);
    if (library->is_copied && library->file->uses_origin && strchr(library->origin, ':') != nullptr)
      return g_strdup_printf("the directory of %s has a colon in its name", library->path);
    if (library->is_copied && exceeds_file_size_limit(library))
      return g_strdup_printf("a copy of %s would exceed the limit on the size of files", library->path);
  }
  struct footprint per_rank = measure_footprint();
  if (per_rank.static_tls_bytes * rank_count > spare_static_tls_bytes)
    return g_strdup("the copies need more static thread-local storage than the loader has");
  if (per_rank.mapping_count * rank_count > get_available_mapping_count())
    return g_strdup("the copies need more mappings than vm.max_map_count allows");
  if (per_rank.new_loaded_bytes * rank_count > get_available_bytes())
    return g_strdup("the copies do not fit in the temporary directory");
  return nullptr;
}

bool copy_limits_can_keep_debug_info(size_t rank_count)
{
  constexpr size_t max_total_bytes = (size_t)256 << 20;
  return measure_footprint().file_bytes * rank_count <= MIN(max_total_bytes, get_available_bytes());
}
