#include "runtime/state/shared_statics.h"

#include "common/branch_hints.h"
#include "runtime/simgrid/sim_settings.h"
#include "runtime/state/ranks.h"

#include <string.h>

/* A static variable may also point to a heap struct that contains the handle, at an offset below this size. */
static constexpr size_t MAX_STRUCT_SIZE = 1024;
static constexpr size_t MAX_SCANNED_BYTES_PER_SEGMENT = 1 << 20;

enum inspection : uint8_t { INSPECTED_CREATION = 1, INSPECTED_RELEASE = 2 };

static struct shared_statics {
  uint8_t* inspections; /* by creation stack: a mask of enum inspection */
  size_t inspection_capacity;
  GHashTable* library_by_stack;  /* by creation stack: the struct object whose statics store what it creates */
  GPtrArray* exempted_libraries; /* the struct objects that have caused an exemption */
} shared_statics;

void shared_statics_init(void)
{
  shared_statics = (struct shared_statics){.library_by_stack = g_hash_table_new(nullptr, nullptr),
                                           .exempted_libraries = g_ptr_array_new()};
}

void shared_statics_destroy(void)
{
  g_free(shared_statics.inspections);
  g_hash_table_unref(shared_statics.library_by_stack);
  g_ptr_array_unref(shared_statics.exempted_libraries);
  shared_statics = (struct shared_statics){};
}

static bool is_inspected(stack_id stack, enum inspection inspection)
{
  return LIKELY(stack < shared_statics.inspection_capacity) && (shared_statics.inspections[stack] & inspection) != 0;
}

[[gnu::noinline]] static void mark_inspected(stack_id stack, enum inspection inspection)
{
  size_t old_capacity = shared_statics.inspection_capacity;
  if (stack >= old_capacity) {
    size_t capacity = 2 * (size_t)stack + 1;
    shared_statics.inspections = g_realloc(shared_statics.inspections, capacity);
    memset(shared_statics.inspections + old_capacity, 0, capacity - old_capacity);
    shared_statics.inspection_capacity = capacity;
  }
  shared_statics.inspections[stack] |= inspection;
}

/* Whether `image` is a library of the application of which several ranks use one copy. */
static bool is_shared_library(const struct image* image)
{
  return ranks.count > 1 && objects_is_shared_static(image->map->l_ld) &&
         objects_get_role(image) == OBJECT_APPLICATION && !objects_register_image(image)->is_program;
}

static void record_storing_library(stack_id creation_stack, const struct image* library)
{
  g_hash_table_insert(shared_statics.library_by_stack, GUINT_TO_POINTER(creation_stack),
                      (void*)objects_register_image(library));
}

[[gnu::noinline]] static void inspect_variable(stack_id creation_stack, const void* variable)
{
  struct image image;
  if (variable != nullptr && image_find_by_address((uintptr_t)variable, &image) && is_shared_library(&image))
    record_storing_library(creation_stack, &image);
}

/* Whether a writable segment of `image` contains `value`, or a pointer to a struct that contains `variable`. */
[[gnu::no_sanitize_address]] static bool has_static_reference(const struct image* image, uintptr_t value,
                                                              uintptr_t variable)
{
  const Elf64_Phdr* segments = image_get_segments(image->header);
  for (const Elf64_Phdr* segment = segments; segment < segments + image->header->e_phnum; segment++) {
    if (segment->p_type != PT_LOAD || (segment->p_flags & PF_W) == 0)
      continue;
    const uintptr_t* words = (const uintptr_t*)((image->map->l_addr + segment->p_vaddr) & -sizeof *words);
    for (size_t i = 0; i < MIN(segment->p_memsz, MAX_SCANNED_BYTES_PER_SEGMENT) / sizeof *words; i++) {
      if (words[i] == value || (variable != 0 && variable - words[i] < MAX_STRUCT_SIZE))
        return true;
    }
  }
  return false;
}

/* Scans the shared libraries on `creation_stack`, because `value` may have been copied to a static variable after its
 * creation, and be freed through another copy. */
[[gnu::noinline]] static void scan_creating_libraries(stack_id creation_stack, uint32_t owner_world_rank,
                                                      uintptr_t value, const void* variable)
{
  const struct address_space_view* view = &ranks.all[owner_world_rank].view;
  g_autoptr(GArray) sites = stacks_get_application_sites(creation_stack);
  const struct object* previous_object = nullptr;
  for (guint i = 0; i < sites->len; i++) {
    struct return_site site = g_array_index(sites, struct return_site, i);
    struct image image;
    if (site.object != previous_object && !site.object->is_program &&
        image_find_by_address(view->bases[site.object->number] + site.offset, &image) && is_shared_library(&image) &&
        has_static_reference(&image, value, (uintptr_t)variable))
      record_storing_library(creation_stack, &image);
    previous_object = site.object;
  }
}

void shared_statics_record_creation(stack_id creation_stack, const void* variable)
{
  if (UNLIKELY(!is_inspected(creation_stack, INSPECTED_CREATION))) {
    mark_inspected(creation_stack, INSPECTED_CREATION);
    inspect_variable(creation_stack, variable);
  }
}

void shared_statics_record_release(stack_id creation_stack, uint32_t owner_world_rank, uintptr_t value,
                                   const void* variable)
{
  if (UNLIKELY(!is_inspected(creation_stack, INSPECTED_RELEASE))) {
    mark_inspected(creation_stack, INSPECTED_RELEASE);
    inspect_variable(creation_stack, variable);
    scan_creating_libraries(creation_stack, owner_world_rank, value, variable);
  }
}

bool shared_statics_try_exempt_stack(stack_id creation_stack)
{
  if (g_hash_table_size(shared_statics.library_by_stack) == 0) /* faster than a lookup for each leak */
    return false;
  struct object* library = g_hash_table_lookup(shared_statics.library_by_stack, GUINT_TO_POINTER(creation_stack));
  if (library == nullptr)
    return false;
  if (!g_ptr_array_find(shared_statics.exempted_libraries, library, nullptr))
    g_ptr_array_add(shared_statics.exempted_libraries, library);
  return true;
}

void shared_statics_append_remarks(GPtrArray* remarks)
{
  for (guint i = 0; i < shared_statics.exempted_libraries->len; i++) {
    const struct object* library = shared_statics.exempted_libraries->pdata[i];
    const char* hint = sim_settings.privatization == PRIVATIZATION_DLOPEN || sim_settings.is_custom_simulator
                           ? ""
                           : ". Give each rank a copy with --cfg=smpi/privatization:dlopen";
    g_ptr_array_add(remarks, g_strdup_printf("The ranks share the static variables of %s, so the handles and heap "
                                             "blocks stored in them are not checked%s",
                                             library->name, hint));
  }
}
