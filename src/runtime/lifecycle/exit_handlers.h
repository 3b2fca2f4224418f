/* Runs a rank's static destructors and exit handlers as that rank, when it returns from main or calls exit. They may
 * then communicate and finalize.
 *
 * The C library would run them when the simulator exits. So the registrations for objects that belong to one rank go to
 * a list of that rank instead. Those of an object that the ranks share stay with the C library, and so does the list of
 * a rank that never reaches its end. */
#ifndef SMPI_LEAKS_LIFECYCLE_EXIT_HANDLERS_H
#define SMPI_LEAKS_LIFECYCLE_EXIT_HANDLERS_H

#include <glib.h>
#include <stdint.h>

void exit_handlers_add_hooks(GArray* hooks);

/* Runs and removes the handlers of the calling rank, and then the destructor functions of its copy of the program,
 * which contains `program_address`, and of its copies of libraries. */
void exit_handlers_run_all(uintptr_t program_address);

/* Replaces the application's __cxa_finalize: runs the calling rank's handlers for `library`, which is being unloaded.
 */
void exit_handlers_finalize_library(void* library);

#endif
