#include "cli/query_options.h"

#include "cli/help.h"
#include "cli/support/argv.h"
#include "cli/support/installation.h"
#include "common/errors.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void print_support_directory()
{
  puts(installation_get_support_directory());
}

static const struct query {
  const char* const* names;
  void (*print)(); /* nullptr if the option is passed to smpirun */
} queries[] = {
    {STRING_LIST("-h", "-help", "--help"), help_print_manual},
    {STRING_LIST("-V", "-version", "--version"), help_print_version},
    {STRING_LIST("--print-dir"), print_support_directory},
    {STRING_LIST("--print-tables"), help_print_tables},
    {STRING_LIST("-git-version", "--git-version", "-help-coll", "--help-coll"), nullptr},
};

static const struct query* find_query(const char* option)
{
  for (const struct query* query = queries; query < queries + G_N_ELEMENTS(queries); query++) {
    if (g_strv_contains(query->names, option))
      return query;
  }
  return nullptr;
}

bool is_query_option(const char* option)
{
  return find_query(option) != nullptr;
}

void run_query_option(const char* option, const char* program)
{
  if (program != nullptr)
    fatal_error("option %s runs no program: remove it to run %s", option, program);
  const struct query* query = find_query(option);
  if (query->print == nullptr) {
    execl(SIMGRID_BIN_DIR "/smpirun", "smpirun", option, nullptr);
    fatal_error("cannot run smpirun: %s", g_strerror(errno));
  }
  query->print();
  exit(EXIT_SUCCESS);
}
