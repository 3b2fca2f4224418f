#include "runtime/checks/reachability/static_roots.h"

#include "runtime/state/global_lock.h"

#include <dlfcn.h>
#include <pthread.h>

static constexpr int ALL_RANKS = -1;

/* glibc's thread descriptor, which holds the values of the first keys of pthread_setspecific, is at least this large.
 */
static constexpr size_t THREAD_DESCRIPTOR_BYTES = 1536;

/* The ELF TLS ABI. It allocates the calling thread's block if that does not exist yet.
 * NOLINTNEXTLINE(bugprone-reserved-identifier) */
void* __tls_get_addr(const size_t module_and_offset[2]);

struct thread_root {
  const void* thread; /* the address of its `last_registered_map` */
  int world_rank;
  struct root root;
};

static struct {
  GHashTable* images_by_rank; /* a GArray of struct image, by world rank or ALL_RANKS */
  GArray* system_images;
  struct image last_indexed_image;
  unsigned long long unload_count; /* the loader's, when the index was begun */
  GArray* thread_roots;
} static_roots;

static thread_local const struct link_map* last_registered_map;

static int read_unload_count(struct dl_phdr_info* info, [[maybe_unused]] size_t info_size, void* count)
{
  *(unsigned long long*)count = info->dlpi_subs;
  return 1;
}

static GArray* get_images(int world_rank)
{
  GArray* images = g_hash_table_lookup(static_roots.images_by_rank, GINT_TO_POINTER(world_rank));
  if (images == nullptr) {
    images = g_array_new(FALSE, FALSE, sizeof(struct image));
    g_hash_table_insert(static_roots.images_by_rank, GINT_TO_POINTER(world_rank), images);
  }
  return images;
}

static void index_image(const struct image* image)
{
  const char* name = image_get_name(image);
  if (g_str_has_prefix(name, "libc.so") || g_str_has_prefix(name, "libstdc++.so"))
    g_array_append_val(static_roots.system_images, *image);
  else if (objects_get_role(image) == OBJECT_APPLICATION ||
           (objects_get_role(image) == OBJECT_RUNTIME && !objects_is_simulator_library(image)))
    g_array_append_val(get_images(objects_get_rank_by_address((uintptr_t)image->header)), *image);
}

static void update_index(void)
{
  unsigned long long unload_count = 0;
  dl_iterate_phdr(read_unload_count, &unload_count);
  if (static_roots.images_by_rank == nullptr) {
    static_roots.images_by_rank = g_hash_table_new_full(nullptr, nullptr, nullptr, (GDestroyNotify)g_array_unref);
    static_roots.system_images = g_array_new(FALSE, FALSE, sizeof(struct image));
  }
  if (unload_count != static_roots.unload_count) {
    g_hash_table_remove_all(static_roots.images_by_rank);
    g_array_set_size(static_roots.system_images, 0);
    static_roots.last_indexed_image = (struct image){};
    static_roots.unload_count = unload_count;
  }
  for (struct image image = static_roots.last_indexed_image; image_get_next(&image);) {
    index_image(&image);
    static_roots.last_indexed_image = image;
  }
}

/* The size of the result is 0 if `image` has no thread-local variables. */
static struct root get_thread_local_root(const struct image* image)
{
  const Elf64_Phdr* segments = image_get_segments(image->header);
  size_t location[2] = {};
  for (const Elf64_Phdr* segment = segments; segment < segments + image->header->e_phnum; segment++) {
    if (segment->p_type != PT_TLS || dlinfo((void*)image->map, RTLD_DI_TLS_MODID, location) != 0 || *location == 0)
      continue;
    uintptr_t start = (uintptr_t)__tls_get_addr(location);
    return (struct root){start, segment->p_memsz, start, ROOT_THREAD_LOCALS, .object = objects_register_image(image)};
  }
  return (struct root){};
}

static void append_segments(const struct image* image, enum root_kind kind, GArray* roots)
{
  const Elf64_Phdr* segments = image_get_segments(image->header);
  for (const Elf64_Phdr* segment = segments; segment < segments + image->header->e_phnum; segment++) {
    if (segment->p_type != PT_LOAD || (segment->p_flags & PF_W) == 0)
      continue;
    struct root root = {image->map->l_addr + segment->p_vaddr, segment->p_memsz, image->map->l_addr, kind,
                        .object = objects_register_image(image)};
    g_array_append_val(roots, root);
  }
}

static void append_images(const GArray* images, GArray* roots)
{
  for (guint i = 0; i < images->len; i++) {
    const struct image* image = &g_array_index(images, struct image, i);
    struct root thread_locals = get_thread_local_root(image);
    append_segments(image, ROOT_STATICS, roots);
    g_array_append_val(roots, thread_locals);
  }
}

void static_roots_append_all(int world_rank, GArray* roots)
{
  update_index();
  append_images(get_images(world_rank), roots);
  append_images(get_images(ALL_RANKS), roots);
  for (guint i = 0; static_roots.thread_roots != nullptr && i < static_roots.thread_roots->len; i++) {
    const struct thread_root* entry = &g_array_index(static_roots.thread_roots, struct thread_root, i);
    if (entry->world_rank == world_rank)
      g_array_append_val(roots, entry->root);
  }
}

void static_roots_append_system(GArray* roots)
{
  update_index();
  for (guint i = 0; i < static_roots.system_images->len; i++)
    append_segments(&g_array_index(static_roots.system_images, struct image, i), ROOT_SYSTEM, roots);
  struct root descriptor = {(uintptr_t)pthread_self(), THREAD_DESCRIPTOR_BYTES, .kind = ROOT_SYSTEM};
  g_array_append_val(roots, descriptor);
}

static void remove_thread_roots(void* thread)
{
  global_lock_acquire();
  for (guint i = static_roots.thread_roots->len; i-- > 0;) {
    if (g_array_index(static_roots.thread_roots, struct thread_root, i).thread == thread)
      g_array_remove_index_fast(static_roots.thread_roots, i);
  }
  global_lock_release();
}

void static_roots_register_thread(int world_rank, uintptr_t address)
{
  static GPrivate exit_notifier = G_PRIVATE_INIT(remove_thread_roots);
  struct image image;
  if (!image_find_by_address(address, &image) || image.map == last_registered_map)
    return;
  last_registered_map = image.map;
  struct thread_root entry = {(const void*)&last_registered_map, world_rank, get_thread_local_root(&image)};
  if (entry.root.size == 0)
    return;
  if (static_roots.thread_roots == nullptr)
    static_roots.thread_roots = g_array_new(FALSE, FALSE, sizeof entry);
  for (guint i = 0; i < static_roots.thread_roots->len; i++) {
    const struct thread_root* other = &g_array_index(static_roots.thread_roots, struct thread_root, i);
    if (other->root.start == entry.root.start && other->world_rank == world_rank)
      return;
  }
  g_array_append_val(static_roots.thread_roots, entry);
  g_private_set(&exit_notifier, (void*)&last_registered_map);
}
