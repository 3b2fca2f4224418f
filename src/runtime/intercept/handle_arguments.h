/* The checks of a call's handle arguments. */
#ifndef SMPI_LEAKS_INTERCEPT_HANDLE_ARGUMENTS_H
#define SMPI_LEAKS_INTERCEPT_HANDLE_ARGUMENTS_H

#include "runtime/intercept/call.h"

/* A keyval's handle in the table consists of its number and a set lowest bit, which distinguishes it from an address.
 */
/* Checks an input handle, and returns its slot. */
slot_id handle_arguments_check_use(struct call* call, enum kind kind, const struct handle_argument* argument);
void handle_arguments_check_keyval(struct call* call, struct handle_argument argument, bool sets_attribute);
void handle_arguments_check_array(struct call* call, enum kind kind, const void* array);

/* Specialized for each kind of handle, so that each function contains only the code for its kind. */
extern const struct handle_functions {
  /* Sets call->released to the handle reference that the call frees. After a double or invalid free, it skips the
   * call with the error class of the kind. */
  void (*check_free)(struct call* call, const struct handle_argument* argument);

  /* These two run after a call has succeeded. */
  void (*record_release)(struct call* call);
  void (*record_creation)(struct call* call, const struct handle_argument* argument);
} handle_functions_by_kind[KIND_COUNT];

/* Returns the class of the error for an invalid handle of `kind`. */
int handle_arguments_get_error_class(enum kind kind);

#endif
