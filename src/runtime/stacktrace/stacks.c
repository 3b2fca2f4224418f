/* The roots of the stack tree, and the queries on interned stacks. */
#include "runtime/stacktrace/stacks.h"

#include "runtime/stacktrace/stack_tree.h"
#include "runtime/stacktrace/stack_walk.h"

void stacks_init(int max_depth, struct frame_classifier classifier)
{
  stack_tree_init(max_depth, classifier);
  stack_walk_init();
}

void stacks_destroy(void)
{
  stack_walk_destroy();
  stack_tree_destroy();
}

int stacks_get_max_depth(void)
{
  return stack_tree.max_depth;
}

stack_id stacks_add_root(const char* call_name, const char* call_symbol)
{
  return stack_tree_add_root((struct root_names){call_name, call_symbol})->id;
}

stack_id stacks_add_simgrid_root(const char* call_name)
{
  stack_id root = stacks_add_root(call_name, nullptr);
  stack_tree_get_node(root)->unwinds_simgrid = true;
  return root;
}

stack_id stacks_add_shallow_root(const char* call_name, const char* call_symbol, int frame_count)
{
  stack_id root = stacks_add_root(call_name, call_symbol);
  stack_tree_get_node(root)->remaining_frames = (uint8_t)(frame_count + 1);
  return root;
}

const char* stacks_get_call_name(stack_id stack)
{
  return stack_tree_get_root_names(stack).call_name;
}

const char* stacks_get_call_symbol(stack_id stack)
{
  return stack_tree_get_root_names(stack).call_symbol;
}

bool stacks_is_called_from_application(stack_id stack)
{
  return stack_tree_get_node(stack)->is_called_from_application;
}

GArray* stacks_get_application_sites(stack_id stack)
{
  GArray* sites = g_array_new(FALSE, FALSE, sizeof(struct return_site));
  const struct stack_node* node = stack_tree_get_node(stack);
  g_array_set_size(sites, node->depth);
  for (; node->depth != 0; node = stack_tree_get_parent(node)) {
    if (node->role == OBJECT_APPLICATION)
      g_array_index(sites, struct return_site, node->depth - 1) = stack_tree_get_return_site(node);
  }
  return sites;
}

GArray* stacks_get_system_sites(stack_id stack)
{
  GArray* sites = g_array_new(FALSE, FALSE, sizeof(struct return_site));
  for (const struct stack_node* node = stack_tree_get_node(stack); node->parent != 0;
       node = stack_tree_get_parent(node)) {
    struct return_site site = stack_tree_get_return_site(node);
    if (node->role == OBJECT_RUNTIME)
      g_array_prepend_val(sites, site);
  }
  return sites;
}

static const struct stack_node* find_innermost_application_node(stack_id stack)
{
  const struct stack_node* node = stack_tree_get_node(stack);
  while (node->depth != 0 && stack_tree_get_parent(node)->depth != 0)
    node = stack_tree_get_parent(node);
  return node->depth != 0 ? node : nullptr;
}

bool stacks_has_application_frame(stack_id stack)
{
  return stack_tree_get_node(stack)->depth != 0;
}

bool stacks_has_same_innermost_frame(stack_id first, stack_id second)
{
  const struct stack_node* first_node = find_innermost_application_node(first);
  const struct stack_node* second_node = find_innermost_application_node(second);
  return first_node != nullptr && second_node != nullptr && stack_tree_has_same_address(first_node, second_node);
}

void stacks_invalidate_addresses(void)
{
  stack_tree_invalidate_views();
  unwind_invalidate_addresses();
  stack_walk_invalidate_addresses();
}
