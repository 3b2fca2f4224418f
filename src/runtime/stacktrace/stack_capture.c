/* Captures the live stack by following its return addresses through the stack tree. */
#include "runtime/stacktrace/stack_prediction.h"
#include "runtime/stacktrace/stack_tree.h"
#include "runtime/stacktrace/stacks.h"

/* Returns nullptr if `pc` lies in no object. */
[[gnu::noinline]] static struct stack_node*
load_recent_child(struct address_space_view* view, struct stack_node* parent, uintptr_t pc, uintptr_t sp, uintptr_t fp)
{
  struct relative_address address;
  if (!stack_tree_resolve_address(view, pc, &address))
    return nullptr;
  parent->recent_children[1] = parent->recent_children[0];
  parent->recent_children[0] = stack_tree_intern_child(parent, address, (struct registers){pc, sp, fp});
  return parent->recent_children[0];
}

static inline struct stack_node* get_child(struct address_space_view* view, struct stack_node* parent,
                                           struct registers registers)
{
  struct stack_node* child = stack_tree_find_recent_child(parent, view->bases, registers.pc);
  return LIKELY(child != nullptr) ? child : load_recent_child(view, parent, registers.pc, registers.sp, registers.fp);
}

static inline struct stack_node** get_cache_entry(uintptr_t pc)
{
  return &stack_tree.call_site_cache[pc % G_N_ELEMENTS(stack_tree.call_site_cache)];
}

static inline struct stack_node* find_cached_call_site(const struct address_space_view* view, stack_id root,
                                                       uintptr_t pc)
{
  struct stack_node* call_site = *get_cache_entry(pc);
  if (UNLIKELY(call_site == nullptr || view->generation != stack_tree.generation))
    return nullptr;
  return LIKELY(call_site->parent == root && stack_tree_is_node_at(call_site, view->bases, pc)) ? call_site : nullptr;
}

/* Returns nullptr if `registers.pc` lies in no object. */
static struct stack_node* get_call_site(struct address_space_view* view, stack_id root, struct registers registers)
{
  struct stack_node* call_site = find_cached_call_site(view, root, registers.pc);
  if (call_site != nullptr)
    return call_site;
  if (view->generation != stack_tree.generation)
    stack_tree_refresh_view(view);
  return *get_cache_entry(registers.pc) = get_child(view, stack_tree_get_node(root), registers);
}

/* `node` represents the return address `registers.pc`. */
[[gnu::flatten, gnu::noinline]] static stack_id capture_outer_frames(struct address_space_view* view,
                                                                     struct stack_node* node,
                                                                     struct registers registers,
                                                                     const struct activation* outer)
{
  for (;;) {
    if (UNLIKELY(!unwind_apply_rule(&node->rule, &registers))) {
      /* SimGrid either started the rank or ran a callback. The walk has passed the calls whose callbacks the module
       * runs itself. */
      while (outer != nullptr && (uintptr_t)outer->frame < registers.sp)
        outer = outer->outer;
      if (node->role != OBJECT_SIMGRID || outer == nullptr)
        return node->id;
      registers = processor_get_caller_registers(outer->frame);
      outer = outer->outer;
    }
    struct stack_node* child = get_child(view, node, registers);
    if (child == nullptr)
      return node->id;
    node = child;
  }
}

stack_id stacks_capture_from_registers(struct address_space_view* view, stack_id root, struct registers registers,
                                       const struct activation* outer)
{
  struct stack_node* call_site = get_call_site(view, root, registers);
  return call_site != nullptr ? capture_outer_frames(view, call_site, registers, outer) : root;
}

static stack_id capture_innermost_frame(struct address_space_view* view, stack_id root, struct registers registers)
{
  const struct stack_node* call_site = get_call_site(view, root, registers);
  return call_site != nullptr ? call_site->id : root;
}

stack_id stacks_intern_call_site(struct address_space_view* view, stack_id root, uintptr_t return_address)
{
  stack_tree_get_node(root)->has_one_frame_stacks = true;
  return capture_innermost_frame(view, root, (struct registers){return_address});
}

[[gnu::noinline]] static stack_id capture_uncached_caller(struct address_space_view* view, stack_id root,
                                                          const struct activation* activation)
{
  return capture_innermost_frame(view, root, processor_get_caller_registers(activation->frame));
}

stack_id stacks_capture_caller(struct address_space_view* view, stack_id root, const struct activation* activation)
{
  const struct stack_node* call_site =
      find_cached_call_site(view, root, processor_get_caller_registers(activation->frame).pc);
  return LIKELY(call_site != nullptr) ? call_site->id : capture_uncached_caller(view, root, activation);
}

/* Predicts the stack that ends at `last`, unless one of its frames has a variable size. */
[[gnu::noinline]] static void update_prediction(struct stack_prediction* prediction, const struct stack_node* last)
{
  uint64_t stack_bytes = 0;
  guint count = 0;
  bool has_fixed_size = last->rule.method == UNWIND_STOP;
  for (const struct stack_node* node = stack_tree_get_parent(last); node->parent != 0;
       node = stack_tree_get_parent(node), count++) {
    has_fixed_size &= node->rule.method == UNWIND_FROM_SP;
    stack_bytes += node->rule.frame_size;
  }
  if (!has_fixed_size || stack_bytes > UINT32_MAX)
    return;
  prediction->stack = last->id;
  prediction->address_count = count;
  prediction->addresses = g_renew(struct expected_return_address, prediction->addresses, count);
  for (const struct stack_node* node = last; count-- > 0; stack_bytes -= node->rule.frame_size) {
    struct relative_address address = node->address;
    node = stack_tree_get_parent(node);
    uint64_t sp_offset = stack_bytes - unwind_get_return_address_offset(&node->rule);
    prediction->addresses[count] =
        (struct expected_return_address){address.offset, address.object_index, (uint32_t)sp_offset};
  }
}

[[gnu::noinline]] static stack_id capture_unpredicted_stack(struct address_space_view* view, stack_id root,
                                                            const struct activation* activation)
{
  struct registers registers = processor_get_caller_registers(activation->frame);
  struct stack_node* call_site = get_call_site(view, root, registers);
  if (call_site == nullptr)
    return root;
  stack_id stack = capture_outer_frames(view, call_site, registers, activation->outer);
  if (activation->outer == nullptr && stack_prediction_record_miss(call_site->prediction, stack))
    update_prediction(call_site->prediction, stack_tree_get_node(stack));
  return stack;
}

[[gnu::noinline]] stack_id stacks_capture(struct address_space_view* view, stack_id root,
                                          const struct activation* activation)
{
  struct registers registers = processor_get_caller_registers(activation->frame);
  const struct stack_node* call_site = find_cached_call_site(view, root, registers.pc);
  if (LIKELY(call_site != nullptr && activation->outer == nullptr && call_site->prediction->stack != 0) &&
      LIKELY(stack_prediction_is_correct(call_site->prediction, view->bases, registers.sp)))
    return call_site->prediction->stack;
  return capture_unpredicted_stack(view, root, activation);
}
