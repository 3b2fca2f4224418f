/* Error messages of the command and the module. */
#ifndef SMPI_LEAKS_COMMON_ERRORS_H
#define SMPI_LEAKS_COMMON_ERRORS_H

#include <glib.h>

G_BEGIN_DECLS

/* The exit status after invalid input, or when the module cannot check the run. */
enum { STATUS_FATAL_ERROR = 2 };

/* The domain of every GError of the project. Its message is one line for the user, and its code is 0. */
#define USER_ERROR g_quark_from_static_string("smpi-leaks")

/* Prints one line on stderr, regardless of the log settings. */
[[gnu::format(printf, 1, 2)]] void print_error(const char* format, ...);

/* Prints like print_error, and exits with STATUS_FATAL_ERROR without running exit handlers. */
[[gnu::format(printf, 1, 2)]] G_NORETURN void fatal_error(const char* format, ...);

G_NORETURN void reject_replayed_trace(void);

/* Prints a message and aborts. In the module, the SIGABRT handler then writes the report with reserved memory. */
G_NORETURN void abort_out_of_memory(void);

/* Returns a copy of `text` in which control characters and invalid UTF-8 bytes are escaped as \xNN. */
char* escape_unprintable(const char* text);

G_END_DECLS

#endif
