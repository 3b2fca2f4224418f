#include "runtime/checks/handles/handle_overwrites.h"

#include "common/branch_hints.h"
#include "runtime/checks/bounds/live_frames.h"
#include "runtime/checks/bounds/static_variables.h"
#include "runtime/checks/handles/handle_table.h"

#include <string.h>

static constexpr size_t VARIABLES_PER_PAGE = 1024;
static constexpr size_t RANK_BUCKET_COUNT = 16;

static struct handle_overwrites {
  /* The newest reference in each variable. The index uses only the page offset, which is equal in every run. */
  slot_id newest_references[RANK_BUCKET_COUNT][VARIABLES_PER_PAGE];
  GHashTable* results; /* by pair of stacks: whether both calls wrote to one variable */
  /* The latest entry of `results`. Saves about 3% of the instructions of the benchmark `leaked-ops`. */
  gpointer cached_key;
  gpointer cached_result;
} overwrites;

void handle_overwrites_init(void)
{
  overwrites.results = g_hash_table_new(nullptr, nullptr);
}

void handle_overwrites_destroy(void)
{
  g_hash_table_unref(overwrites.results);
  memset(&overwrites, 0, sizeof overwrites);
}

static bool is_same_site(const struct return_site* first, const struct return_site* second)
{
  return first->object == second->object && first->offset == second->offset;
}

/* Whether `address`, in `frame`, is the same local variable at the calls `first_stack` and `second_stack`. The callers
 * of its function must be equal in both stacks. Unless the second call site has the higher address, the function may
 * have returned and been called again in between, which is excluded only for the outermost function. */
static bool is_same_local(struct live_frame frame, uintptr_t address, stack_id first_stack, stack_id second_stack)
{
  g_autoptr(GArray) first_sites = stacks_get_application_sites(first_stack);
  g_autoptr(GArray) second_sites = stacks_get_application_sites(second_stack);
  struct image image;
  if (!image_find_by_address(frame.registers.pc, &image))
    return false;
  const struct return_site frame_site = {objects_register_image(&image),
                                         (uint32_t)(frame.registers.pc - image.map->l_addr)};
  for (guint level = 1; level <= MIN(first_sites->len, second_sites->len); level++) {
    const struct return_site* first_site = &g_array_index(first_sites, struct return_site, first_sites->len - level);
    const struct return_site* second_site = &g_array_index(second_sites, struct return_site, second_sites->len - level);
    if (!is_same_site(second_site, &frame_site) && is_same_site(first_site, second_site))
      continue;
    struct variable_storage second_storage;
    struct variable_storage first_storage;
    if (!is_same_site(second_site, &frame_site) || first_site->object != second_site->object ||
        !variables_find_in_scope(&frame, address, &second_storage))
      return false;
    frame.registers.pc = image.map->l_addr + first_site->offset;
    return variables_find_in_scope(&frame, address, &first_storage) &&
           first_storage.variable == second_storage.variable &&
           (first_site->offset < second_site->offset || (level == 1 && !variables_is_inlined(second_storage.variable)));
  }
  return false;
}

/* Whether the calls of `first_stack` and `context` wrote to the same variable at `address`. Another local, or a member
 * of another heap object, may have reused the address. */
[[gnu::noinline]] static bool is_same_variable(struct call_context* context, uintptr_t address, stack_id first_stack)
{
  gpointer key = GSIZE_TO_POINTER((gsize)first_stack << 32 | call_context_get_stack(context));
  if (key == overwrites.cached_key)
    return overwrites.cached_result != nullptr;
  overwrites.cached_key = key;
  if (!g_hash_table_lookup_extended(overwrites.results, key, nullptr, &overwrites.cached_result)) {
    struct live_frame frame;
    overwrites.cached_result = GINT_TO_POINTER(
        live_frames_find_containing(context, address, &frame)
            ? is_same_local(frame, address, first_stack, call_context_get_stack(context))
            : first_stack != call_context_get_stack(context) || static_variables_find_containing(address).size != 0);
    g_hash_table_insert(overwrites.results, key, overwrites.cached_result);
  }
  return overwrites.cached_result != nullptr;
}

void handle_overwrites_record_creation(struct call_context* context, slot_id id, const void* variable)
{
  const struct slot* created = handle_table_get_slot(id);
  size_t variable_index = created->variable / sizeof(int) % VARIABLES_PER_PAGE;
  slot_id* newest = &overwrites.newest_references[created->owner % RANK_BUCKET_COUNT][variable_index];
  struct slot* older = handle_table_get_slot(*newest);
  if (UNLIKELY(older->state == SLOT_OWNED) && older != created && older->variable == created->variable &&
      older->owner == created->owner && older->kind == created->kind && variable != nullptr &&
      is_same_variable(context, (uintptr_t)variable, older->stack))
    older->overwriting_stack = created->stack;
  *newest = id;
}
