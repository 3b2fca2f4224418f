#include "common/options/launch_command.h"

#include <glib.h>
#include <string.h>
#include <unistd.h>

static char* read_process_file(GPid process, const char* name, gsize* length)
{
  g_autofree char* path = g_strdup_printf("/proc/%d/%s", process, name);
  char* content = nullptr;
  return g_file_get_contents(path, &content, length, nullptr) ? content : g_strdup("");
}

static char** read_command_line(GPid process)
{
  gsize length = 0;
  g_autofree char* content = read_process_file(process, "cmdline", &length);
  GPtrArray* argv = g_ptr_array_new();
  for (const char* argument = content; argument < content + length; argument += strlen(argument) + 1)
    g_ptr_array_add(argv, g_strdup(argument));
  g_ptr_array_add(argv, nullptr);
  return (char**)g_ptr_array_free(argv, FALSE);
}

static GPid get_parent_process(GPid process)
{
  static const char field[] = "\nPPid:";
  g_autofree char* status = read_process_file(process, "status", nullptr);
  const char* found = strstr(status, field);
  return found == nullptr ? 0 : (GPid)g_ascii_strtoll(found + strlen(field), nullptr, 10);
}

static char* read_process_link(GPid process, const char* name)
{
  g_autofree char* path = g_strdup_printf("/proc/%d/%s", process, name);
  return g_file_read_link(path, nullptr);
}

/* Searches all ancestors, since wrappers may be in between. smpirun is a script, so its name is argv[1] of a shell. */
char** launch_command_find(char** directory)
{
  for (GPid process = getppid(); process > 1; process = get_parent_process(process)) {
    g_auto(GStrv) argv = read_command_line(process);
    g_autofree char* executable = read_process_link(process, "exe");
    bool is_launcher = executable != nullptr && strcmp(basename(executable), "smpi-leaks") == 0;
    if (is_launcher || (argv[0] != nullptr && argv[1] != nullptr && strcmp(basename(argv[1]), "smpirun") == 0)) {
      *directory = read_process_link(process, "cwd");
      char** command = g_strdupv(is_launcher ? argv : argv + 1);
      /* With a different PATH, a name such as mpiexec would resolve to a different program. */
      if (is_launcher && command[0] != nullptr && strcmp(basename(command[0]), "smpi-leaks") != 0) {
        g_free(command[0]);
        command[0] = g_steal_pointer(&executable);
      }
      return command;
    }
  }
  return g_strdupv((char*[]){nullptr});
}
