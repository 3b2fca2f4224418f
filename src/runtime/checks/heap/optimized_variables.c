#include "runtime/checks/heap/optimized_variables.h"

#include "runtime/state/heap_blocks.h"
#include "runtime/symbols/scopes.h"

struct block_search {
  GHashTable* is_program_by_stack;
  GHashTable* newest_blocks; /* struct heap_block, by stack and owner */
};

static bool is_optimized_program(stack_id stack)
{
  g_autoptr(GArray) sites = stacks_get_application_sites(stack);
  if (sites->len == 0)
    return false;
  struct return_site site = g_array_index(sites, struct return_site, 0);
  struct binary* binary = binary_get(site.object);
  return scopes_is_fortran_program(binary, site.offset - 1) && !scopes_is_unoptimized(binary, site.offset - 1);
}

static void visit_block(const struct heap_block* block, void* context)
{
  const struct block_search* search = context;
  void* is_program = nullptr;
  if (!block->is_leak_checked)
    return;
  if (!g_hash_table_lookup_extended(search->is_program_by_stack, GUINT_TO_POINTER(block->stack), nullptr,
                                    &is_program)) {
    is_program = GINT_TO_POINTER(is_optimized_program(block->stack));
    g_hash_table_insert(search->is_program_by_stack, GUINT_TO_POINTER(block->stack), is_program);
  }
  if (is_program == nullptr)
    return;
  void* key = GSIZE_TO_POINTER((gsize)block->stack << 32 | (block->owner + block->stack * 0x9e3779b1U));
  const struct heap_block* newest = g_hash_table_lookup(search->newest_blocks, key);
  if (newest == nullptr || newest->serial < block->serial)
    g_hash_table_insert(search->newest_blocks, key, (void*)block);
}

GHashTable* optimized_variables_list_blocks(void)
{
  g_autoptr(GHashTable) is_program_by_stack = g_hash_table_new(nullptr, nullptr);
  g_autoptr(GHashTable) newest_blocks = g_hash_table_new(nullptr, nullptr);
  heap_blocks_visit_all(visit_block, &(struct block_search){is_program_by_stack, newest_blocks});
  GHashTable* starts_by_rank = g_hash_table_new_full(nullptr, nullptr, nullptr, (GDestroyNotify)g_array_unref);
  g_autoptr(GList) blocks = g_hash_table_get_values(newest_blocks);
  for (const GList* link = blocks; link != nullptr; link = link->next) {
    const struct heap_block* block = link->data;
    void* owner = GUINT_TO_POINTER(block->owner);
    if (!g_hash_table_contains(starts_by_rank, owner))
      g_hash_table_insert(starts_by_rank, owner, g_array_new(FALSE, FALSE, sizeof block->start));
    g_array_append_vals(g_hash_table_lookup(starts_by_rank, owner), &block->start, 1);
  }
  return starts_by_rank;
}
