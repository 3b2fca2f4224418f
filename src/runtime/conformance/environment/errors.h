/* An implementation returns an error code, and the pipeline then invokes the error handler of the call's communicator,
 * window or file. These describe that error. */
#ifndef SMPI_LEAKS_ENVIRONMENT_ERRORS_H
#define SMPI_LEAKS_ENVIRONMENT_ERRORS_H

/* Returns from the calling function if `expression` is an error code. */
#define RETURN_IF_ERROR(expression)                                                                                    \
  do {                                                                                                                 \
    int returned_code = (expression);                                                                                  \
    if (returned_code != MPI_SUCCESS)                                                                                  \
      return returned_code;                                                                                            \
  } while (false)

/* Records the cause of the current call's error, which names the parameter and its value. Returns `error_class`. */
[[gnu::cold, gnu::format(printf, 2, 3)]] int errors_describe_error(int error_class, const char* format, ...);

/* Selects the communicator, window or file whose handler gets the current call's error, if it is not an argument. */
void errors_set_owner(void* object);

#endif
