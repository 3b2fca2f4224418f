#include "runtime/simgrid/log.h"

#include "runtime/simgrid/log_internals.h"

#include <glib.h>
#include <stdio.h>
#include <string.h>
#include <xbt/asserts.h>
#include <xbt/log.h>

#include <errno.h>
#include <simgrid/version.h> /* needs xbt's headers first */

/* Under NDEBUG, XBT would remove the debug messages at compile time. */
#undef XBT_LOG_STATIC_THRESHOLD
#define XBT_LOG_STATIC_THRESHOLD xbt_log_priority_debug

XBT_LOG_NEW_DEFAULT_CATEGORY(smpi_leaks, "The reports of smpi-leaks");
XBT_LOG_NEW_SUBCATEGORY(smpi_leaks_debug, smpi_leaks, "Start-up, privatization and termination of smpi-leaks");
XBT_LOG_NEW_SUBCATEGORY(smpi_leaks_calls, smpi_leaks, "The MPI calls that smpi-leaks intercepts");

static struct {
  struct xbt_log_category_s inactive_root; /* the members that swap_root exchanges with the root category */
  bool is_root_detached;
  bool listing_may_crash;
  bool has_forced_no_loc;
} log_state;

void log_apply_settings(void)
{
  g_autofree char* command = nullptr;
  gsize length = 0;
  g_file_get_contents("/proc/self/cmdline", &command, &length, nullptr);
  for (gsize offset = 0; offset < length && strcmp(command + offset, "--") != 0;
       offset += strlen(command + offset) + 1) {
    if (g_str_has_prefix(command + offset, "--log=smpi_leaks"))
      xbt_log_control_set(command + offset + strlen("--log="));
  }
}

static void swap_root(void)
{
  struct xbt_log_category_s* root = &_XBT_LOGV(XBT_LOG_ROOT_CAT);
  struct xbt_log_category_s old = *root;
  root->appender = log_state.inactive_root.appender;
  root->layout = log_state.inactive_root.layout;
  root->firstChild = log_state.inactive_root.firstChild;
  log_state.inactive_root = old;
  log_state.is_root_detached = !log_state.is_root_detached;
}

void log_detach_root(void)
{
  if (SIMGRID_VERSION_MAJOR == 3 && SIMGRID_VERSION_MINOR == 32) /* 3.32 closes its log after the report */
    return;
  log_state.inactive_root.appender =
      xbt_log_appender_stream(stderr); /* for SimGrid's final messages; SimGrid frees it */
  log_state.inactive_root.layout = xbt_log_layout_simple_new(nullptr);
  swap_root();
}

void log_restore_root(void)
{
  if (log_state.is_root_detached)
    swap_root();
}

void log_record_semaphore_use(void)
{
  log_state.listing_may_crash = SIMGRID_VERSION_MAJOR == 3 && SIMGRID_VERSION_MINOR > 32;
}

void log_begin_deadlock_listing(void)
{
  if (log_state.listing_may_crash && xbt_log_no_loc == 0)
    xbt_log_no_loc = log_state.has_forced_no_loc = true;
}

void log_end_deadlock_listing(void)
{
  if (log_state.has_forced_no_loc)
    xbt_log_no_loc = log_state.has_forced_no_loc = false;
}

/* Returns nullptr for an appender that rolls or splits its files. */
static FILE* get_appender_stream(xbt_log_appender_t appender)
{
  g_autofree xbt_log_appender_t plain = xbt_log_appender_stream(stderr);
  return appender != nullptr && appender->do_append == plain->do_append ? appender->data : nullptr;
}

void log_ignore_root_threshold(void)
{
  xbt_log_category_t category = &_XBT_LOGV(smpi_leaks);
  if (!XBT_LOG_ISENABLED(smpi_leaks, xbt_log_priority_info) && category->isThreshInherited)
    xbt_log_threshold_set(category, xbt_log_priority_info);
}

void log_flush(void)
{
  fflush_unlocked(stderr);
  for (const struct xbt_log_category_s* category = &_XBT_LOGV(smpi_leaks); category != nullptr;
       category = category->parent) {
    FILE* stream = get_appender_stream(category->appender);
    if (stream != nullptr)
      fflush_unlocked(stream);
  }
}

void log_print_message(const char* text)
{
  XBT_INFO("%s", text);
}

bool log_is_reproducible(void)
{
  return xbt_log_no_loc != 0;
}

/* While the root category is detached, SimGrid may have freed its appender. */
bool log_is_debug_enabled(void)
{
  return !log_state.is_root_detached && XBT_LOG_ISENABLED(smpi_leaks_debug, xbt_log_priority_debug);
}

void log_print_debug(const char* format, ...)
{
  if (!log_is_debug_enabled())
    return;
  int saved_errno = errno;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char* text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  XBT_CDEBUG(smpi_leaks_debug, "%s", text);
  errno = saved_errno;
}

bool log_is_call_trace_enabled(void)
{
  return !log_state.is_root_detached && XBT_LOG_ISENABLED(smpi_leaks_calls, xbt_log_priority_debug);
}

void log_print_call(int world_rank, const char* name)
{
  int saved_errno = errno;
  XBT_CDEBUG(smpi_leaks_calls, "rank %d: %s", world_rank, name);
  errno = saved_errno;
}
