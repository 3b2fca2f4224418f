#include "runtime/lifecycle/termination_cause.h"

#include "runtime/conformance/environment/fatal_error.h"
#include "runtime/simgrid/fatal_log_capture.h"
#include "runtime/simgrid/sim_settings.h"
#include "runtime/stacktrace/stack_walk.h"

#include <dlfcn.h>
#include <string.h>

enum { ACTIVE_HANDLER_CAPACITY = 64 };

/* Indexed by world rank modulo the capacity, since a signal handler cannot allocate. The program may leave a handler by
 * longjmp, so only its frame on the stack shows that it is still active. */
static struct active_handler {
  struct termination_info signal;
  const uintptr_t* frame;
} active_handlers[ACTIVE_HANDLER_CAPACITY];

static struct active_handler* get_active_handler(int world_rank)
{
  return &active_handlers[(unsigned)world_rank % ACTIVE_HANDLER_CAPACITY];
}

void termination_cause_record_handler(const struct termination_info* signal, const uintptr_t* frame)
{
  *get_active_handler(signal->world_rank) = (struct active_handler){*signal, frame};
}

static bool is_handler_frame(struct registers registers, void* handler)
{
  return registers.fp == processor_get_frame_pointer(((const struct active_handler*)handler)->frame) &&
         stack_walk_is_module_frame(registers);
}

static const struct termination_info* find_handled_signal(int world_rank, struct registers registers)
{
  struct active_handler* handler = get_active_handler(world_rank);
  return handler->frame != nullptr && stack_walk_find_frame(registers, is_handler_frame, handler) ? &handler->signal
                                                                                                  : nullptr;
}

bool termination_cause_is_handling_crash(int world_rank, struct registers registers)
{
  const struct termination_info* signal = find_handled_signal(world_rank, registers);
  return signal != nullptr && signal->reason != TERMINATION_INTERRUPT;
}

/* A handler that calls MPI_Finalize after an interrupt terminates the run normally. */
static void attribute_to_handled_signal(struct termination_info* info)
{
  const struct termination_info* signal = find_handled_signal(info->world_rank, info->registers);
  if (signal == nullptr ||
      (signal->reason == TERMINATION_INTERRUPT && info->world_rank != NO_RANK && ranks.all[info->world_rank].finalized))
    return;
  const char* explanation = g_strdup_printf("the program's handler of that signal ended the run with %s", info->cause);
  *info = *signal;
  info->explanation = explanation;
}

/* Stops at the outermost frame of the Fortran runtime, and sets `*function` to its name, or to "". */
static bool is_past_fortran_runtime(struct registers registers, void* function)
{
  struct image image;
  Dl_info symbol;
  if (!image_find_by_address(registers.pc, &image) || strstr(image_get_name(&image), "tran.so") == nullptr)
    return *(const char**)function != nullptr;
  *(const char**)function =
      dladdr((const void*)(registers.pc - 1), &symbol) != 0 && symbol.dli_sname != nullptr ? symbol.dli_sname : "";
  return false;
}

static bool is_stop_statement(const char* runtime_function)
{
  return runtime_function != nullptr && (g_str_has_prefix(runtime_function, "_gfortran_stop_") ||
                                         g_str_has_prefix(runtime_function, "_gfortran_exit_"));
}

bool termination_cause_is_fortran_stop(struct registers registers)
{
  const char* function = nullptr;
  stack_walk_find_frame(registers, is_past_fortran_runtime, &function);
  return is_stop_statement(function);
}

/* The Fortran runtime calls exit both for STOP and for its errors. */
static void diagnose_exit(struct termination_info* info)
{
  const char* function = nullptr;
  stack_walk_find_frame(info->registers, is_past_fortran_runtime, &function);
  if (function == nullptr || is_stop_statement(function))
    return;
  info->reason = TERMINATION_ABORT;
  info->cause = g_str_has_prefix(function, "_gfortran_error_stop_") ? "ERROR STOP" : "Fortran runtime error";
}

/* Returns the message that glibc printed before it aborted, as for a failed assert or a corrupt heap, or nullptr. */
static const char* get_glibc_abort_message(void)
{
  const struct {
    unsigned size;
    char text[];
  }* const* message = dlsym(RTLD_DEFAULT, "__abort_msg");
  return message == nullptr || *message == nullptr ? nullptr : g_strstrip(g_strdup((*message)->text));
}

static const char* extract_token_after(const char* text, const char* marker)
{
  const char* found = strstr(text, marker);
  return found == nullptr ? nullptr : g_strndup(found + strlen(marker), strcspn(found + strlen(marker), " ."));
}

/* Determines why SMPI or the C library has aborted. */
static void diagnose_foreign_abort(struct termination_info* info)
{
  const char* fatal = fatal_log_capture_get_message();
  info->unsupported_call = extract_token_after(fatal, "Not yet implemented: P");
  info->error_class = extract_token_after(fatal, " - returned ");
  if (info->unsupported_call != nullptr)
    info->explanation = info->unsupported_call;
  else
    info->explanation = *fatal != '\0' ? fatal : get_glibc_abort_message();
}

static void diagnose_abort(struct termination_info* info)
{
  const struct fatal_error* error = fatal_error_get_cause();
  if (error == nullptr) {
    diagnose_foreign_abort(info);
  } else {
    info->explanation = error->description;
    info->error_class = error->error_class;
    info->unsupported_call = error->unsupported_call;
    info->is_failed_receive = error->is_failed_receive;
  }
  if (info->unsupported_call != nullptr) {
    info->cause = "unsupported call";
    info->explanation = g_strconcat("smpi-leaks does not support ", info->explanation, nullptr);
  }
}

static bool is_in_rank_copy(struct registers registers, void* world_rank)
{
  *(int*)world_rank = objects_get_rank_by_address(registers.pc);
  return *(int*)world_rank != NO_RANK;
}

/* During a context switch, SimGrid's current actor is already the next one while the stack is still the previous
 * one's. */
static void find_interrupted_rank(struct termination_info* info)
{
  for (struct rank* rank = ranks.all; rank < ranks.all + ranks.count; rank++) {
    bool is_near = rank->current.context != nullptr &&
                   (uintptr_t)rank->current.context - info->registers.sp < sim_settings.stack_bytes;
    if (is_near && call_context_find_enclosing(rank, info->registers) != nullptr)
      info->world_rank = rank->world_rank;
  }
}

void termination_cause_diagnose(struct termination_info* info)
{
  if (info->reason == TERMINATION_INTERRUPT)
    find_interrupted_rank(info);
  attribute_to_handled_signal(info);
  if (info->reason == TERMINATION_PROCESS_EXIT)
    diagnose_exit(info);
  else if (g_strcmp0(info->cause, "SIGABRT") == 0)
    diagnose_abort(info);
  /* Static destructors run outside any rank, and so does an exit that one of them calls. */
  if (info->world_rank == NO_RANK && !termination_is_normal(info))
    stack_walk_find_frame(info->registers, is_in_rank_copy, &info->world_rank);
}
