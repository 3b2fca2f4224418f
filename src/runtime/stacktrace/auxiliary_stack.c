#include "runtime/stacktrace/auxiliary_stack.h"

#include "common/errors.h"
#include "runtime/simgrid/computation_timer.h"
#include "runtime/stacktrace/fault_guard.h"
#include "runtime/stacktrace/reserved_descriptors.h"

#include <dlfcn.h>
#include <errno.h>
#include <gnu/lib-names.h>
#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>
#include <ucontext.h>

static constexpr size_t STACK_BYTES = 4 << 20;
static constexpr size_t GUARD_BYTES = 64 << 10;

typedef int swap_context_function(ucontext_t* from, const ucontext_t* to);

struct closure {
  void (*callback)(void* context);
  void* context;
};

static struct auxiliary_stack {
  char* memory;
  bool is_in_use;
  struct closure current;
  swap_context_function* swap_context;
  ucontext_t caller_context;
  ucontext_t callback_context;
  struct reserved_descriptors descriptors;
} auxiliary_stack;

/* AddressSanitizer's swapcontext would warn of false positives, although no code of the user runs on this stack. */
static swap_context_function* find_libc_swapcontext(void)
{
  void* libc = dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD);
  void* symbol = libc == nullptr ? nullptr : dlsym(libc, "swapcontext");
  return symbol != nullptr ? (swap_context_function*)(uintptr_t)symbol : swapcontext;
}

void auxiliary_stack_init(void)
{
  auxiliary_stack.swap_context = find_libc_swapcontext();
  auxiliary_stack.memory =
      mmap(nullptr, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  if (auxiliary_stack.memory == MAP_FAILED || mprotect(auxiliary_stack.memory, GUARD_BYTES, PROT_NONE) != 0)
    fatal_error("cannot start: %s", g_strerror(errno));
  reserved_descriptors_acquire(&auxiliary_stack.descriptors);
}

void auxiliary_stack_destroy(void)
{
  reserved_descriptors_release(&auxiliary_stack.descriptors);
  munmap(auxiliary_stack.memory, STACK_BYTES);
  auxiliary_stack = (struct auxiliary_stack){};
}

/* The caller may be a handler on the signal stack, whose frame a further signal must not overwrite. */
static void run_current_closure(void)
{
  stack_t signal_stack;
  sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, &signal_stack);
  reserved_descriptors_release(&auxiliary_stack.descriptors);
  auxiliary_stack.current.callback(auxiliary_stack.current.context);
  reserved_descriptors_acquire(&auxiliary_stack.descriptors);
  sigaltstack(&signal_stack, nullptr);
}

void auxiliary_stack_run_callback(void (*callback)(void* context), void* context)
{
  if (auxiliary_stack.is_in_use) {
    callback(context);
    return;
  }
  auxiliary_stack.is_in_use = true;
  auxiliary_stack.current = (struct closure){callback, context};
  getcontext(&auxiliary_stack.callback_context);
  auxiliary_stack.callback_context.uc_stack = (stack_t){.ss_sp = auxiliary_stack.memory, .ss_size = STACK_BYTES};
  auxiliary_stack.callback_context.uc_link = &auxiliary_stack.caller_context;
  makecontext(&auxiliary_stack.callback_context, run_current_closure, 0);
  computation_timer_pause();
  auxiliary_stack.swap_context(&auxiliary_stack.caller_context, &auxiliary_stack.callback_context);
  computation_timer_resume();
  auxiliary_stack.is_in_use = false;
}

static void run_guarded_closure(void* context)
{
  const struct closure* closure = context;
  fault_guard_run_callback(closure->callback, closure->context);
}

void auxiliary_stack_run_guarded_callback(void (*callback)(void* context), void* context)
{
  auxiliary_stack_run_callback(run_guarded_closure, &(struct closure){callback, context});
}
