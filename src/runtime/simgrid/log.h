/* The module's XBT log categories: smpi_leaks for reports, with the subcategories smpi_leaks_debug for the module's own
 * progress and smpi_leaks_calls for each intercepted MPI call. The subcategories log at priority debug. */
#ifndef SMPI_LEAKS_SIMGRID_LOG_H
#define SMPI_LEAKS_SIMGRID_LOG_H

/* Applies the --log options of the module's categories. A module that is loaded after SimGrid has parsed its options
 * needs this, since SimGrid then applies only the first matching one. */
void log_apply_settings(void);

/* After 3.32, SimGrid closes its log before the libraries' destructors run. To report after those, detach the appenders
 * and categories from the root category, and restore them for the report. */
void log_detach_root(void);
void log_restore_root(void);

/* SimGrid 3.35 crashes when it lists a deadlocked actor that waits on a semaphore, unless no_loc is set. These set it
 * during that listing, if the module has created a semaphore. */
void log_record_semaphore_use(void);
void log_begin_deadlock_listing(void);
void log_end_deadlock_listing(void);

/* After this call, only a threshold that names smpi_leaks hides the module's messages. Call before reporting a
 * failure. */
void log_ignore_root_threshold(void);

/* Flushes stderr, which the program may have buffered, and the streams of the module's appenders. */
void log_flush(void);

/* Logs `text`, which may have several lines, as one message. */
void log_print_message(const char* text);

/* Whether --log=no_loc requests output that is identical in every run. */
bool log_is_reproducible(void);

bool log_is_debug_enabled(void);

/* Logs in smpi_leaks_debug if that is enabled. It may allocate, and preserves errno. */
[[gnu::format(printf, 1, 2)]] void log_print_debug(const char* format, ...);

bool log_is_call_trace_enabled(void);

/* Logs in smpi_leaks_calls that `world_rank` calls the MPI function `name`. log_is_call_trace_enabled must be true. */
void log_print_call(int world_rank, const char* name);

#endif
