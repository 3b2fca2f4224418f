#include "runtime/simgrid/fatal_log_capture.h"

#include "runtime/simgrid/log.h"
#include "runtime/simgrid/log_internals.h"

#include <glib.h>
#include <string.h>

static struct {
  bool (*root_layout)(const struct xbt_log_layout_s* layout, xbt_log_event_t event, const char* format);
  char message[512];
} capture;

[[gnu::format(printf, 2, 0)]] static void record_event(xbt_log_event_t event, const char* format)
{
  char text[sizeof capture.message];
  va_list arguments;
  va_copy(arguments, event->ap);
  g_vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  text[strcspn(text, "\n")] = '\0';
  if (g_str_has_prefix(text, "Oops! Deadlock"))
    log_begin_deadlock_listing();
  bool is_backtrace = strstr(text, "acktrace") != nullptr; /* follows the message with the cause */
  if (!is_backtrace)
    g_strlcpy(capture.message, text, sizeof capture.message);
}

static bool G_GNUC_PRINTF(3, 0)
    record_and_format_event(const struct xbt_log_layout_s* layout, xbt_log_event_t event, const char* format)
{
  if (event->priority == xbt_log_priority_critical)
    record_event(event, format);
  return capture.root_layout(layout, event, format);
}

const char* fatal_log_capture_get_message(void)
{
  return capture.message;
}

void fatal_log_capture_init(void)
{
  xbt_log_category_t root = &_XBT_LOGV(XBT_LOG_ROOT_CAT);
  capture.root_layout = root->layout->do_layout;
  root->layout->do_layout = record_and_format_event;
}

void fatal_log_capture_destroy(void)
{
  _XBT_LOGV(XBT_LOG_ROOT_CAT).layout->do_layout = capture.root_layout;
  capture = (typeof(capture)){};
}
