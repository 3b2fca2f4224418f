/* The scheduler's handlers for the calls that complete or cancel requests. They select the requests whose completion is
 * visible, and the conformance stage then reports those to the program. */
#ifndef SMPI_LEAKS_SCHEDULER_COMPLETIONS_H
#define SMPI_LEAKS_SCHEDULER_COMPLETIONS_H

#include "runtime/scheduler/scheduled_call.h"

call_handler completions_handle_all, completions_handle_some, completions_handle_get_status, completions_handle_cancel;

#endif
