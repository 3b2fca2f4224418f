/* The appender and layout structs of XBT's log, for which SimGrid installs no header. */
#ifndef SMPI_LEAKS_SIMGRID_LOG_INTERNALS_H
#define SMPI_LEAKS_SIMGRID_LOG_INTERNALS_H

#include <xbt/log.h>

struct xbt_log_appender_s {
  void (*do_append)(const struct xbt_log_appender_s* appender, const char* text);
  void (*destroy)(const struct xbt_log_appender_s* appender);
  void* data;
};

struct xbt_log_layout_s {
  /* Writes into `event->buffer`. Returns false if the buffer is too small. */
  bool (*do_layout)(const struct xbt_log_layout_s* layout, xbt_log_event_t event, const char* format);
  void (*destroy)(const struct xbt_log_layout_s* layout);
  void* data;
};

#endif
