#include "runtime/checks/bounds/string_literals.h"

#include "runtime/stacktrace/auxiliary_stack.h"
#include "runtime/symbols/scopes.h"
#include "runtime/symbols/source_literals.h"
#include "runtime/symbols/variable_location.h"

#include <string.h>

struct call_site {
  const struct object* object;
  Dwarf_Addr address;
  const GPtrArray* literals; /* nullptr if the source is not known to be C or C++ */
};

static struct {
  GHashTable* by_call_site; /* the key is the object and the offset, which are equal for the copies of all ranks */
} string_literals;

void string_literals_init(void)
{
  string_literals.by_call_site = g_hash_table_new(nullptr, nullptr);
}

void string_literals_destroy(void)
{
  g_clear_pointer(&string_literals.by_call_site, g_hash_table_unref);
}

static void read_literals(void* context)
{
  struct call_site* site = context;
  struct binary* binary = binary_get(site->object);
  Dwarf_Die function;
  if (!scopes_find_function(binary, site->address, &function) || scopes_is_fortran(&function))
    return;
  g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(struct frame));
  scopes_append_frames(binary, site->address, frames);
  site->literals = source_literals_get_all(&g_array_index(frames, struct frame, 0));
}

static const GPtrArray* get_caller_literals(const struct call_context* context)
{
  uintptr_t pc = processor_get_caller_registers(context->activation.frame).pc;
  struct image image;
  if (!image_find_by_address(pc, &image) || objects_get_role(&image) != OBJECT_APPLICATION)
    return nullptr;
  struct call_site site = {objects_register_image(&image), pc - 1 - image.map->l_addr};
  gpointer key = GSIZE_TO_POINTER((gsize)site.object->number << 32 | site.address);
  if (!g_hash_table_contains(string_literals.by_call_site, key)) {
    auxiliary_stack_run_guarded_callback(read_literals, &site);
    g_hash_table_insert(string_literals.by_call_site, key, (gpointer)site.literals);
  }
  return g_hash_table_lookup(string_literals.by_call_site, key);
}

struct memory_extent string_literals_find_extent(const struct call_context* context, struct memory_extent constants,
                                                 struct memory_extent buffer)
{
  struct memory_extent match = {};
  if (buffer.end <= constants.end && memchr((const void*)buffer.start, 0, buffer.end - buffer.start - 1) == nullptr)
    return match;
  const GPtrArray* literals = get_caller_literals(context);
  /* The linker merges a literal with the suffix of a longer one, and one literal may be a prefix of another. The match
   * with the greatest end address is an upper bound for all of them. */
  for (guint i = 0; literals != nullptr && i < literals->len; i++) {
    const GByteArray* literal = literals->pdata[i];
    uintptr_t end = MIN(constants.end, buffer.start + literal->len);
    for (uintptr_t start = MAX(constants.start, buffer.start + 1 - literal->len);
         (start = (uintptr_t)memmem((const void*)start, end - start, literal->data, literal->len)) != 0; start++) {
      if (start + literal->len > match.end)
        match = (struct memory_extent){start, start + literal->len};
    }
  }
  return match;
}
