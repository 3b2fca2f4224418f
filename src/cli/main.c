/* The smpi-leaks command: a wrapper for smpirun, a launcher that replaces smpirun, or a merge of reports. */
#include "cli/command_line.h"
#include "cli/help.h"
#include "cli/launch/command_recording.h"
#include "cli/launch/inherited_options.h"
#include "cli/launch/launcher.h"
#include "cli/launch/smpirun_wrapper.h"
#include "cli/merge/merge_command.h"
#include "common/errors.h"
#include "common/options/environment.h"

#include <string.h>

/* The command leaves memory to the process exit, and a preloaded LeakSanitizer is meant for the user's program. */
/* NOLINTBEGIN(bugprone-reserved-identifier, misc-use-internal-linkage): LeakSanitizer looks up this symbol */
int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void)
{
  return 1;
}
/* NOLINTEND(bugprone-reserved-identifier, misc-use-internal-linkage) */

int main(int argc, char** argv)
{
  if (argc < 2) {
    help_print_usage_error();
    return STATUS_FATAL_ERROR;
  }
  if (strcmp(argv[1], RECORDING_FLAG) == 0)
    return save_recorded_command(argv + 2);
  if (strcmp(argv[1], DIRECT_START_FLAG) == 0)
    inherited_options_restart_command(argv + 1);
  if (is_smpirun_command(argv + 1))
    smpirun_wrapper_exec_command(argv + 1);
  struct launch_config config;
  command_line_parse_argv(&config, argv + 1);
  if (config.is_merge)
    return merge_command_run_argv(argv + 1);
  launcher_run_program(&config);
}
