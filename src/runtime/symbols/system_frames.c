#include "runtime/symbols/system_frames.h"

#include "runtime/stacktrace/stack_walk.h"
#include "runtime/stacktrace/stacks.h"
#include "runtime/symbols/symbol_names.h"
#include "runtime/symbols/symbolizer.h"

#include <dlfcn.h>

/* Uses only the exported symbols, since the debug information of system libraries is large and rarely installed. */
static struct frame read_frame(struct return_site site)
{
  struct frame frame = {.object = site.object->name, .offset = site.offset - 1, .object_path = site.object->path};
  uintptr_t address = site.object->base + frame.offset;
  struct image image;
  Dl_info info;
  if (image_find_by_address(address, &image) && objects_register_image(&image) == site.object &&
      dladdr((const void*)address, &info) != 0)
    frame.function = symbol_names_demangle_function(info.dli_sname);
  return frame;
}

static const struct frame* get_frame(struct return_site site)
{
  gpointer key = symbolizer_make_address_key(site.object, site.offset);
  struct frame* frame = g_hash_table_lookup(symbolizer.system_frames, key);
  if (frame == nullptr) {
    frame = g_new(struct frame, 1);
    *frame = read_frame(site);
    g_hash_table_insert(symbolizer.system_frames, key, frame);
  }
  return frame;
}

void system_frames_fill_trace(struct trace* trace, stack_id stack)
{
  g_autoptr(GArray) sites = stacks_get_system_sites(stack);
  trace->system_frames = g_new(struct frame, sites->len);
  trace->system_count = 0;
  for (guint i = 0; i < sites->len; i++) {
    struct return_site site = g_array_index(sites, struct return_site, i);
    if (!stack_walk_is_module_frame((struct registers){.pc = site.object->base + site.offset}))
      trace->system_frames[trace->system_count++] = *get_frame(site);
  }
}
