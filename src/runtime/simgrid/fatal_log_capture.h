/* Captures the critical message that SimGrid logs before it aborts. The root category's layout function is wrapped, so
 * it sees each event. */
#ifndef SMPI_LEAKS_SIMGRID_FATAL_LOG_CAPTURE_H
#define SMPI_LEAKS_SIMGRID_FATAL_LOG_CAPTURE_H

/* Returns the first line of the latest critical message, or "". */
const char* fatal_log_capture_get_message(void);

/* Call after the log settings have been applied. */
void fatal_log_capture_init(void);

/* Restores the layout, and clears the message. */
void fatal_log_capture_destroy(void);

#endif
