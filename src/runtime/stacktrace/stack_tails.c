/* Stores the outer frames of a stack outside the stack tree, so that the size of the tree stays bounded. */
#include "runtime/stacktrace/stack_tree.h"
#include "runtime/stacktrace/stacks.h"

#include <stdlib.h>
#include <string.h>

static constexpr stack_id LARGE_TREE_NODE_COUNT = 8 * NODES_PER_CHUNK;
static constexpr uint32_t MAX_TAIL_LENGTH = 1100;

struct stack_tail {
  uint32_t length;
  stack_id prototypes[]; /* one for each frame, innermost first */
};

/* Returns nullptr for a return address that is new or lies in SimGrid. */
static const struct stack_node* find_prototype(struct address_space_view* view, uintptr_t pc)
{
  const struct stack_node** entry = &stack_tree.prototype_cache[pc % G_N_ELEMENTS(stack_tree.prototype_cache)];
  struct relative_address address;
  if (UNLIKELY(*entry == nullptr || !stack_tree_is_node_at(*entry, view->bases, pc)))
    *entry = stack_tree_resolve_address(view, pc, &address) ? stack_tree_find_prototype(address) : nullptr;
  return *entry;
}

/* Returns nullptr if the tail has a new return address or exceeds MAX_TAIL_LENGTH; the stack must then be interned. */
[[gnu::noinline]] static struct stack_tail* capture_tail(struct address_space_view* view,
                                                         const struct stack_node* prefix, struct registers registers)
{
  stack_id prototypes[MAX_TAIL_LENGTH];
  uint32_t length = 0;
  int depth = prefix->depth;
  for (bool has_frame = true; has_frame;) {
    const struct stack_node* prototype = length < MAX_TAIL_LENGTH ? find_prototype(view, registers.pc) : nullptr;
    struct relative_address address;
    if (prototype == nullptr && length != 0 && stack_tree_resolve_address(view, registers.pc, &address) &&
        objects_get_by_index(address.object_index)->role == OBJECT_SIMGRID)
      break;
    if (prototype == nullptr)
      return nullptr;
    prototypes[length++] = prototype->id;
    depth += prototype->role == OBJECT_APPLICATION;
    bool is_at_depth_limit = depth >= stack_tree.max_depth && prototype->role == OBJECT_APPLICATION &&
                             stack_tree.classifier.is_user_code(stack_tree_get_return_site(prototype));
    has_frame = !is_at_depth_limit && unwind_apply_rule(&prototype->rule, &registers);
  }
  struct stack_tail* tail = malloc(sizeof *tail + length * sizeof *prototypes);
  if (tail != nullptr) {
    tail->length = length;
    memcpy(tail->prototypes, prototypes, length * sizeof *prototypes);
  }
  return tail;
}

static struct stack_node* find_child(struct address_space_view* view, const struct stack_node* parent, uintptr_t pc)
{
  struct stack_node* child = stack_tree_find_recent_child(parent, view->bases, pc);
  struct relative_address address;
  return child == nullptr && stack_tree_resolve_address(view, pc, &address) ? stack_tree_find_child(parent, address)
                                                                            : child;
}

stack_id stacks_capture_bounded(struct address_space_view* view, stack_id root, const struct activation* activation,
                                struct stack_tail** tail)
{
  *tail = nullptr;
  if (LIKELY(stack_tree.node_count < LARGE_TREE_NODE_COUNT) || activation->outer != nullptr)
    return stacks_capture(view, root, activation);
  struct registers registers = processor_get_caller_registers(activation->frame);
  const struct stack_node* node = stack_tree_get_node(stacks_capture_caller(view, root, activation));
  while (unwind_apply_rule(&node->rule, &registers)) {
    const struct stack_node* child = find_child(view, node, registers.pc);
    if (child == nullptr) {
      *tail = capture_tail(view, node, registers);
      return *tail != nullptr ? node->id : stacks_capture(view, root, activation);
    }
    node = child;
  }
  return node->id;
}

stack_id stacks_intern_tail(stack_id prefix, const struct stack_tail* tail)
{
  const struct stack_node* node = stack_tree_get_node(prefix);
  for (uint32_t i = 0; tail != nullptr && i < tail->length && node->rule.method != UNWIND_STOP; i++)
    node = stack_tree_intern_child(node, stack_tree_get_node(tail->prototypes[i])->address, (struct registers){});
  return node->id;
}
