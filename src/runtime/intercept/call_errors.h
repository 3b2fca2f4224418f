/* What is known about each rank's latest error, from the code that detects it until its error handler is invoked. */
#ifndef SMPI_LEAKS_INTERCEPT_CALL_ERRORS_H
#define SMPI_LEAKS_INTERCEPT_CALL_ERRORS_H

#include "runtime/intercept/call.h"

#include <stdarg.h>

struct call_error {
  int error_code;    /* for MPI_ERR_IN_STATUS, that of the request */
  char* description; /* or nullptr */
  void* owner;       /* a reference to the object whose error handler applies; nullptr if the arguments determine it */
};

void call_errors_init(int rank_count);
void call_errors_destroy(void);

/* Describes an error of the calling rank, which a later call may return. Has no effect outside a rank. */
[[gnu::format(printf, 2, 0)]] void call_errors_record_description(int error_code, const char* format,
                                                                  va_list arguments);

/* Makes `object`, which begins with a struct mpi_object, the owner of the error of the rank's current call. */
void call_errors_record_owner(void* object);

/* For the checks: `call` reaches neither its observer nor a later stage, and raises `error_class`. Returns false. */
[[gnu::cold, gnu::format(printf, 3, 4)]] bool call_errors_reject_call(struct call* call, int error_class,
                                                                      const char* format, ...);

/* Removes the records for `call`, which fails with `error_code`. The caller owns the members of the result. */
struct call_error call_errors_take_error(const struct call* call, int error_code);

#endif
