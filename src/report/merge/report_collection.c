#include "report/merge/report_collection.h"

#include "common/errors.h"
#include "report/formats/report_output.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

char* report_collection_reserve_path(const char* directory, const struct run_result* run)
{
  /* The names sort by start time. */
  char* path = g_strdup_printf("%s/%" G_GINT64_FORMAT "-%.100s-XXXXXX.json", directory, g_get_real_time(),
                               basename(run->command->pdata[0]));
  int descriptor = g_mkdir_with_parents(directory, 0777) == 0 ? g_mkstemp_full(path, O_WRONLY | O_CLOEXEC, 0666) : -1;
  if (descriptor < 0)
    fatal_error("option smpi/leaks/collect: cannot write in %s: %s", directory, g_strerror(errno));
  close(descriptor);

  struct run_result placeholder = *run;
  placeholder.base.is_mpi_initialized = true;
  placeholder.base.end = END_INTERRUPTED;
  placeholder.base.cause = CAUSE_NO_REPORT;
  placeholder.base.reason = "the process was killed or crashed before writing its report, or is still running";
  if (!report_output_write_file(path, write_json_report, &placeholder.base))
    fatal_error("option smpi/leaks/collect: cannot write in %s", directory);
  return path;
}
