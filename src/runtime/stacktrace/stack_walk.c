#include "runtime/stacktrace/stack_walk.h"

#include "common/branch_hints.h"
#include "runtime/loader/image.h"
#include "runtime/simgrid/computation_timer.h"
#include "runtime/stacktrace/fault_guard.h"

#include <glib.h>

static struct stack_walker {
  GHashTable* rules; /* struct unwind_rule, by return address */
  struct image module;
} stack_walker;

struct frame_search {
  struct registers registers;
  bool (*is_match)(struct registers registers, void* context);
  void* context;
  bool is_found;
};

void stack_walk_init(void)
{
  stack_walker.rules = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free);
  image_find_by_address((uintptr_t)stack_walk_init, &stack_walker.module);
}

void stack_walk_destroy(void)
{
  g_hash_table_unref(stack_walker.rules);
  stack_walker = (struct stack_walker){};
}

[[gnu::noinline]] static const struct unwind_rule* add_rule(const struct registers* registers)
{
  struct image image;
  computation_timer_pause();
  struct unwind_rule rule = image_find_by_address(registers->pc, &image) ? unwind_derive_rule(registers)
                                                                         : (struct unwind_rule){.method = UNWIND_STOP};
  computation_timer_resume();
  struct unwind_rule* stored_rule = g_memdup2(&rule, sizeof rule);
  g_hash_table_insert(stack_walker.rules, (void*)registers->pc, stored_rule);
  return stored_rule;
}

static const struct unwind_rule* get_rule(const struct registers* registers)
{
  const struct unwind_rule* rule = g_hash_table_lookup(stack_walker.rules, (void*)registers->pc);
  return LIKELY(rule != nullptr) ? rule : add_rule(registers);
}

static void search_frames(void* context)
{
  struct frame_search* search = context;
  for (;;) {
    search->is_found = search->is_match(search->registers, search->context);
    struct registers callee = search->registers;
    if (search->is_found || !unwind_apply_rule(get_rule(&search->registers), &search->registers) ||
        !unwind_has_progressed(&callee, search->registers.sp))
      return;
  }
}

bool stack_walk_find_frame(struct registers start, bool (*is_match)(struct registers registers, void* context),
                           void* context)
{
  /* No convention marks the outermost frame of a coroutine, such as one of SimGrid's, so unwinding it may fault. */
  struct frame_search search = {start, is_match, context, false};
  return fault_guard_run_callback(search_frames, &search) && search.is_found;
}

bool stack_walk_is_module_frame(struct registers registers)
{
  return image_contains_address(&stack_walker.module, registers.pc);
}

void stack_walk_invalidate_addresses(void)
{
  g_hash_table_remove_all(stack_walker.rules);
}
