#include "runtime/symbols/site_info.h"

#include "runtime/stacktrace/auxiliary_stack.h"
#include "runtime/stacktrace/fault_guard.h"
#include "runtime/symbols/scopes.h"
#include "runtime/symbols/symbol_names.h"
#include "runtime/symbols/symbolizer.h"

#include <string.h>

struct site_reader {
  struct site_info* info;
  GArray* frames;
};

static void read_site(void* context)
{
  const struct site_reader* reader = context;
  struct site_info* info = reader->info;
  Dwarf_Addr call_address = info->site.offset - 1;
  info->binary = binary_get(info->site.object);
  info->binary->is_in_trace = true;
  const struct symbol* symbol = binary_find_function(info->binary, call_address);
  info->function = symbol == nullptr ? nullptr : symbol->name;
  info->callee = binary_find_callee(info->binary, info->site.offset);
  scopes_append_frames(info->binary, call_address, reader->frames);
  info->is_unoptimized = scopes_is_unoptimized(info->binary, call_address);
}

static struct site_info* create_site_info(struct return_site site)
{
  struct site_info* info = g_new0(struct site_info, 1);
  info->site = site;
  g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(struct frame));
  if (!fault_guard_run_callback(read_site, &(struct site_reader){info, frames})) {
    struct frame fallback = {symbol_names_demangle_function(info->function), .object = site.object->name,
                             .offset = site.offset - 1, .object_path = site.object->path};
    g_array_append_val(g_array_set_size(frames, 0), fallback);
    info->binary = binary_get(site.object);
    info->binary->is_corrupt = true;
  }
  info = g_realloc(info, sizeof *info + frames->len * sizeof(struct frame));
  info->frame_count = frames->len;
  for (guint i = 0; i < frames->len; i++) {
    info->frames[i] = g_array_index(frames, struct frame, i);
    info->has_user_frame |= !site_info_is_system_frame(info, &info->frames[i]);
  }
  return info;
}

const struct site_info* site_info_get(struct return_site site)
{
  gpointer key = symbolizer_make_address_key(site.object, site.offset);
  struct site_info* info = g_hash_table_lookup(symbolizer.site_infos, key);
  if (info == nullptr)
    g_hash_table_insert(symbolizer.site_infos, key, info = create_site_info(site));
  return info;
}

bool site_info_is_system_frame(const struct site_info* info, const struct frame* frame)
{
  return frame->file != nullptr ? symbol_names_is_system_header(frame->file)
                                : symbol_names_is_runtime_symbol(info->function);
}

bool site_info_is_operator_new(const struct site_info* info)
{
  return info->function != nullptr && g_str_has_prefix(info->function, "_Zn") &&
         symbol_names_is_runtime_symbol(info->function);
}

/* A template that the user instantiates has a runtime's name too. But it either has debug information, or its object
 * lacks the internal functions of the runtime. */
bool site_info_is_static_runtime(const struct site_info* info)
{
  if (info->function == nullptr || strstr(info->function, "allocator") != nullptr)
    return false;
  if (info->frames[0].file != nullptr)
    return symbol_names_is_runtime_source(info->frames[0].file);
  return symbol_names_is_runtime_symbol(info->function) &&
         (binary_find_function_by_name(info->binary, "__gxx_personality_v0") != nullptr ||
          binary_find_function_by_name(info->binary, "_gfortrani_xmalloc") != nullptr);
}

bool site_info_is_generated_code(const struct site_info* info)
{
  if (info->function == nullptr)
    return binary_is_in_plt(info->binary, info->site.offset - 1);
  /* The C library wrappers of libstart.a have no debug information. */
  return g_str_has_prefix(info->function, "__tsan_") || g_str_has_prefix(info->function, "smpi_leaks_") ||
         (g_str_has_prefix(info->function, "__wrap_") && info->frames[0].file == nullptr);
}

static void load_site_info(void* site)
{
  site_info_get(*(const struct return_site*)site);
}

bool site_info_is_user_code(struct return_site site)
{
  if (!g_hash_table_contains(symbolizer.site_infos, symbolizer_make_address_key(site.object, site.offset)))
    auxiliary_stack_run_callback(load_site_info, &site);
  return site_info_get(site)->has_user_frame;
}

bool site_info_is_runtime_template(struct return_site site)
{
  const struct symbol* symbol = binary_find_function(binary_get_from_any_stack(site.object), site.offset - 1);
  return symbol != nullptr && symbol_names_is_runtime_symbol(symbol->name);
}
