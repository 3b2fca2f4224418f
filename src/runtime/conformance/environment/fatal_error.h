/* Ends the run with SIGABRT, as SMPI does for a fatal error, and keeps the cause for the report. */
#ifndef SMPI_LEAKS_ENVIRONMENT_FATAL_ERROR_H
#define SMPI_LEAKS_ENVIRONMENT_FATAL_ERROR_H

/* The strings must stay valid. */
struct fatal_error {
  const char* description;
  const char* error_class;      /* its name; nullptr for an unsupported call */
  const char* unsupported_call; /* its name, or nullptr */
  bool is_failed_receive;       /* the error concerns a message that has arrived */
};

[[noreturn]] void fatal_error_abort_run(struct fatal_error error);

/* Returns the error with which the calling thread has aborted the run, or nullptr. */
const struct fatal_error* fatal_error_get_cause(void);

#endif
