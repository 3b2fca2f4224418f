#include "runtime/stacktrace/stack_tree.h"

#include "runtime/simgrid/computation_timer.h"
#include "runtime/stacktrace/stack_prediction.h"

#include <string.h>

struct stack_tree stack_tree;

static guint hash_address(gconstpointer key)
{
  const struct stack_node* node = key;
  return (guint)node->address.offset * 31 + node->address.object_index;
}

static gboolean is_same_address(gconstpointer first, gconstpointer second)
{
  return stack_tree_has_same_address(first, second);
}

static guint hash_child(gconstpointer key)
{
  return hash_address(key) + ((const struct stack_node*)key)->parent * 0x9e3779b1U;
}

static gboolean is_same_child(gconstpointer first, gconstpointer second)
{
  return ((const struct stack_node*)first)->parent == ((const struct stack_node*)second)->parent &&
         is_same_address(first, second);
}

static struct stack_node* append_node(struct stack_node node)
{
  if (stack_tree.node_count % NODES_PER_CHUNK == 0)
    g_ptr_array_add(stack_tree.chunks, g_new(struct stack_node, NODES_PER_CHUNK));
  node.id = stack_tree.node_count++;
  node.recent_children[0] = node.recent_children[1] = stack_tree_get_node(0);
  *stack_tree_get_node(node.id) = node;
  return stack_tree_get_node(node.id);
}

void stack_tree_init(int max_depth, struct frame_classifier classifier)
{
  stack_tree.chunks = g_ptr_array_new_with_free_func(g_free);
  stack_tree.generation = 1;
  stack_tree.view_capacity = 4;
  stack_tree.max_depth = max_depth;
  stack_tree.classifier = classifier;
  stack_tree.root_names = g_array_new(FALSE, FALSE, sizeof(struct root_names));
  stack_tree.children = g_hash_table_new(hash_child, is_same_child);
  stack_tree.prototypes = g_hash_table_new(hash_address, is_same_address);
  append_node((struct stack_node){.address.offset = UINTPTR_MAX / 2}); /* node 0 */
}

void stack_tree_destroy(void)
{
  for (stack_id id = 0; id < stack_tree.node_count; id++) {
    struct stack_prediction* prediction = stack_tree_get_node(id)->prediction;
    if (prediction != nullptr)
      g_free(prediction->addresses);
    g_free(prediction);
  }
  g_hash_table_unref(stack_tree.prototypes);
  g_hash_table_unref(stack_tree.children);
  g_array_unref(stack_tree.root_names);
  g_ptr_array_unref(stack_tree.chunks);
  memset(&stack_tree, 0, sizeof stack_tree);
}

struct stack_node* stack_tree_add_root(struct root_names names)
{
  g_array_append_val(stack_tree.root_names, names);
  return append_node((struct stack_node){.address.offset = stack_tree.root_names->len - 1});
}

struct root_names stack_tree_get_root_names(stack_id stack)
{
  const struct stack_node* node = stack_tree_get_node(stack);
  while (node->parent != 0)
    node = stack_tree_get_parent(node);
  return g_array_index(stack_tree.root_names, struct root_names, node->address.offset);
}

void stack_tree_invalidate_views(void)
{
  stack_tree.unload_generation = ++stack_tree.generation;
}

[[gnu::noinline]] void stack_tree_refresh_view(struct address_space_view* view)
{
  view->bases = g_renew(uintptr_t, view->bases, stack_tree.view_capacity);
  uint32_t valid_count = view->generation < stack_tree.unload_generation ? 0 : view->count;
  for (uint32_t index = valid_count; index < stack_tree.view_capacity; index++)
    view->bases[index] = 0;
  view->count = stack_tree.view_capacity;
  view->generation = stack_tree.generation;
}

[[gnu::noinline]] bool stack_tree_resolve_address(struct address_space_view* view, uintptr_t pc,
                                                  struct relative_address* address)
{
  for (uint32_t index = 0; index < view->count; index++) {
    uintptr_t base = view->bases[index];
    if (base != 0 && pc - base < objects_get_by_index(index)->size) {
      *address = (struct relative_address){pc - base, index};
      return true;
    }
  }
  struct image image;
  if (!image_find_by_address(pc, &image))
    return false;
  computation_timer_pause();
  uint32_t index = objects_register_image(&image)->number;
  computation_timer_resume();
  if (index >= stack_tree.view_capacity) {
    stack_tree.view_capacity = 2 * index;
    stack_tree.generation++;
    stack_tree_refresh_view(view);
  }
  view->bases[index] = image.map->l_addr;
  *address = (struct relative_address){pc - image.map->l_addr, index};
  return true;
}

struct return_site stack_tree_get_return_site(const struct stack_node* node)
{
  return (struct return_site){objects_get_by_index(node->address.object_index), (uint32_t)node->address.offset,
                              stack_tree_get_parent(node)->role != OBJECT_APPLICATION};
}

/* Updates the depth accounting of the new node `last`, and returns whether its stack ends there. Templates from system
 * headers must not exhaust the depth before user code is reached. */
static bool check_depth_limit(struct stack_node* last)
{
  if (last->remaining_frames != 0) {
    last->remaining_frames -= last->role == OBJECT_APPLICATION &&
                              !stack_tree.classifier.is_runtime_template(stack_tree_get_return_site(last));
    return last->remaining_frames == 1 || last->depth >= stack_tree.max_depth;
  }
  if (last->depth < stack_tree.max_depth)
    return false;
  for (const struct stack_node* node = last; node->depth != 0 && !last->has_user_code;
       node = stack_tree_get_parent(node))
    last->has_user_code =
        node->role == OBJECT_APPLICATION && stack_tree.classifier.is_user_code(stack_tree_get_return_site(node));
  return last->has_user_code || last->depth == UINT16_MAX;
}

static const struct stack_node* intern_prototype(struct stack_node node, struct registers registers)
{
  struct stack_node* prototype = g_hash_table_lookup(stack_tree.prototypes, &node);
  if (prototype == nullptr) {
    computation_timer_pause();
    node.rule = unwind_derive_rule(&registers);
    computation_timer_resume();
    node.prediction = nullptr; /* the child owns it */
    g_hash_table_add(stack_tree.prototypes, prototype = append_node(node));
  }
  return prototype;
}

static struct stack_node* add_child(const struct stack_node* parent, struct relative_address address,
                                    struct registers registers)
{
  struct stack_node node = {address, .parent = parent->id, .role = objects_get_by_index(address.object_index)->role};
  bool is_in_application = node.role == OBJECT_APPLICATION;
  bool is_call_site = parent->parent == 0;
  node.depth = parent->depth + is_in_application;
  node.is_called_from_application = is_call_site ? is_in_application : parent->is_called_from_application;
  node.rule.method = UNWIND_STOP;
  node.prediction = is_call_site ? g_new0(struct stack_prediction, 1) : nullptr;
  node.remaining_frames = parent->remaining_frames;
  node.unwinds_simgrid = parent->unwinds_simgrid && !is_in_application;

  if (!parent->has_one_frame_stacks && (node.role != OBJECT_SIMGRID || node.unwinds_simgrid)) {
    struct unwind_rule rule = intern_prototype(node, registers)->rule;
    node.rule = check_depth_limit(&node) ? node.rule : rule;
  }
  struct stack_node* child = append_node(node);
  g_hash_table_add(stack_tree.children, child);
  return child;
}

struct stack_node* stack_tree_find_child(const struct stack_node* parent, struct relative_address address)
{
  return g_hash_table_lookup(stack_tree.children, &(struct stack_node){address, .parent = parent->id});
}

struct stack_node* stack_tree_intern_child(const struct stack_node* parent, struct relative_address address,
                                           struct registers registers)
{
  struct stack_node* child = stack_tree_find_child(parent, address);
  return child != nullptr ? child : add_child(parent, address, registers);
}

const struct stack_node* stack_tree_find_prototype(struct relative_address address)
{
  return g_hash_table_lookup(stack_tree.prototypes, &(struct stack_node){address});
}
