#include "cli/help.h"

#include "cli/support/languages.h"
#include "common/errors.h"
#include "common/options/options.h"
#include "report/model/kinds.h"

#include <xbt/base.h> /* version.h needs it */

#include <simgrid/version.h>
#include <stdio.h>

void help_print_manual(void)
{
  puts("Usage: smpi-leaks [OPTIONS] PROGRAM|SOURCE... [ARGUMENTS]\n"
       "       smpi-leaks --merge DIRECTORY|FILE... [--cfg=...]\n"
       "       smpirun -wrapper smpi-leaks [SMPIRUN OPTIONS] PROGRAM [ARGUMENTS]\n"
       "\n"
       "Runs an MPI program in SimGrid's SMPI, and reports leaked handles, lost messages,\n"
       "buffers accessed in flight and misused handles, each with its source line.\n"
       "\n"
       "The first form needs no platform file, and defaults to 4 ranks, list-leaks:20 and\n"
       "exit-code:23. It accepts all options of smpirun, and the usual ones of mpiexec.\n"
       "All leading C, C++ and Fortran sources are compiled into one program; -- ends them.\n"
       "The second form merges the JSON reports of many runs into one report.\n"
       "\n"
       "  -np N                 Run N ranks; -np 2,4,7-9 runs each number, and merges.\n"
       "  --explore N           Run the schedules 0 to N-1, and merge.\n"
       "  -ppn N                Put N ranks on each host; so does --map-by ppr:N:node.\n"
       "  -host A,B:2           Name the hosts; -hostfile FILE reads them from a file.\n"
       "  -x NAME=VALUE         Set a variable; so does -genv NAME VALUE.\n"
       "  -wdir DIRECTORY       Run in DIRECTORY.\n"
       "  --timeout S           Stop after S seconds, and report each rank's position.\n"
       "  --flags=FLAGS         Compile and link the sources with these flags.\n"
       "  --no-watch            Compile them without the watch on loads and stores.\n"
       "  --build=FILE          Only build them, as FILE.\n"
       "  --print-dir           Print the directory of toolchain.cmake and bin/mpicc.\n"
       "  --help, --version\n"
       "\n"
       "Settings, as --cfg=NAME:VALUE, or in " OPTIONS_VARIABLE "=\"exit-code:23 json:out.json\":");
  for (const struct option_row* row = option_rows; row < option_rows + option_row_count; row++) {
    printf("  %s:%s\n      %s", row->cfg_name, options_get_placeholder(row), row->help);
    printf(*row->default_value != '\0' ? " Default: %s.\n" : "%s\n", row->default_value);
  }
}

void help_print_version(void)
{
  printf("smpi-leaks %s, for SimGrid %d.%d\n", SMPI_LEAKS_VERSION, SIMGRID_VERSION_MAJOR, SIMGRID_VERSION_MINOR);
}

void help_print_tables(void)
{
  for (enum kind kind = 0; kind < KIND_COUNT; kind++)
    printf("kind %s\n", kinds[kind].name);
  languages_print_suffixes();
}

void help_print_usage_error(void)
{
  print_error("no program to run: try 'smpi-leaks -np 4 ./app', or 'smpi-leaks --help'");
}
