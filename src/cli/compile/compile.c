#include "cli/compile/compile.h"

#include "cli/compile/fortran_source.h"
#include "cli/support/argv.h"
#include "cli/support/installation.h"
#include "cli/support/languages.h"
#include "cli/support/program.h"
#include "common/options/output_files.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* The compiler wrapper selects the user's compiler, and adds the flags for SMPI and for the watch. */
static GPtrArray* create_compiler_argv(enum language language)
{
  GPtrArray* argv = g_ptr_array_new();
  ARGV_APPEND(argv,
              g_build_filename(installation_get_support_directory(), "bin", language_get_compiler(language), nullptr));
  return argv;
}

static char** get_compiler_environment(const struct launch_config* config, const struct workspace* workspace)
{
  char* search_path = g_strjoin(":", g_getenv("PATH") != nullptr ? g_getenv("PATH") : "/usr/bin",
                                installation_get_support_directory(), nullptr);
  char** environment = g_environ_setenv(workspace_get_environment(workspace), "PATH", search_path, TRUE);
  return g_environ_setenv(environment, "SMPI_LEAKS_WATCH", config->is_watch_enabled ? "yes" : "no", TRUE);
}

static bool has_match(const GPtrArray* arguments, const char* pattern)
{
  for (guint i = 0; i < arguments->len; i++) {
    if (g_regex_match_simple(pattern, arguments->pdata[i], G_REGEX_RAW, 0))
      return true;
  }
  return false;
}

/* Whether a source in `language` can import a module that another source defines. */
static bool can_import_modules(const struct launch_config* config, enum language language)
{
  return language >= LANGUAGE_FIXED_FORTRAN ||
         (language == LANGUAGE_CXX && has_match(config->compiler_flags, "^-fmodules"));
}

static char* get_object_path(const struct workspace* workspace, guint source_index)
{
  return g_strdup_printf("%s/.%u.o", workspace->directory, source_index);
}

static GPtrArray* build_compile_argv(const struct launch_config* config, const struct workspace* workspace,
                                     guint source_index)
{
  const char* source = config->sources->pdata[source_index];
  if (g_str_has_prefix(source, "./"))
    source += strspn(source + 1, "/") + 1;
  if (*source == '-') /* the compiler would parse it as an option */
    source = g_strconcat("./", source, nullptr);
  enum language language = language_detect_from_path(source);
  GPtrArray* argv = create_compiler_argv(language);
  if (language == LANGUAGE_CXX) /* GCC recognises few suffixes in upper case */
    ARGV_APPEND(argv, "-xc++");
  /* The mapper is found on PATH, because GCC would split its path at spaces. */
  if (language == LANGUAGE_CXX && can_import_modules(config, language))
    ARGV_APPEND(argv, "-fmodule-mapper=|smpi-leaks-module-mapper");
  /* This option applies only to allocations through SMPI's macros. */
  if (language <= LANGUAGE_CXX && has_match(config->simgrid_options, "smpi/auto-shared-malloc-thresh:"))
    ARGV_APPEND(argv, "-include", "smpi/smpi_helpers.h");
  if (language >= LANGUAGE_FIXED_FORTRAN) {
    /* The modules of this build take precedence over stale ones in the directory of the source. */
    ARGV_APPEND(argv, "-J", workspace->directory, "-I", workspace->directory, "-I", g_path_get_dirname(source));
    source = copy_fortran_source(workspace, source, source_index);
  }
  for (guint i = 0; i < config->compiler_flags->len; i++) {
    const char* flag = config->compiler_flags->pdata[i];
    if (!g_regex_match_simple("^[^-].*\\.(o|a|so[.0-9]*)$", flag, G_REGEX_RAW, 0)) /* omits linker inputs */
      ARGV_APPEND(argv, flag);
  }
  ARGV_APPEND(argv, "-c", source, "-o", get_object_path(workspace, source_index));
  return argv;
}

/* Returns nullptr on success, or the compiler's diagnostics if the source imports a module that is not built yet. Any
 * other failure terminates the launcher. */
static char* try_compile_source(const struct launch_config* config, const struct workspace* workspace,
                                guint source_index)
{
  GPtrArray* argv = build_compile_argv(config, workspace, source_index);
  char** environment = get_compiler_environment(config, workspace);
  if (!can_import_modules(config, language_detect_from_path(config->sources->pdata[source_index]))) {
    workspace_run_command(workspace, argv, environment, (struct child_options){});
    return nullptr;
  }
  char* log_path = workspace_write_file(workspace, ".messages", "", 0);
  int log_descriptor = open(log_path, O_WRONLY | O_CLOEXEC);
  int status =
      workspace_try_command(workspace, argv, environment, (struct child_options){.stderr_override = &log_descriptor});
  close(log_descriptor);
  char* diagnostics = nullptr;
  if (!g_file_get_contents(log_path, &diagnostics, nullptr, nullptr))
    workspace_fatal_error(workspace, "cannot read %s", log_path);
  if (status != 0 && WIFEXITED(status) &&
      g_regex_match_simple("\\.(s?mod|gcm)[^a-zA-Z0-9_]", diagnostics, G_REGEX_RAW, 0))
    return diagnostics;
  fputs(diagnostics, stderr);
  if (status != 0)
    workspace_exit_with_status(workspace, status);
  return nullptr;
}

/* Repeats the pass over the remaining sources until all are built, or until a pass builds none. */
static void compile_sources(const struct launch_config* config, const struct workspace* workspace)
{
  bool* is_built = g_newa0(bool, config->sources->len);
  for (;;) {
    g_autoptr(GString) all_diagnostics = g_string_new(nullptr);
    bool has_progress = false;
    for (guint i = 0; i < config->sources->len; i++) {
      if (is_built[i])
        continue;
      const char* diagnostics = try_compile_source(config, workspace, i);
      is_built[i] = diagnostics == nullptr;
      has_progress |= is_built[i];
      g_string_append(all_diagnostics, is_built[i] ? "" : diagnostics);
    }
    if (all_diagnostics->len == 0)
      return;
    if (!has_progress) {
      fputs(all_diagnostics->str, stderr);
      workspace_exit_with_status(workspace, W_EXITCODE(EXIT_FAILURE, 0));
    }
  }
}

/* The compilers may be of different releases. Of their runtime libraries, only Fortran's can be added by name. */
static GPtrArray* create_linker_argv(const struct launch_config* config)
{
  bool is_used[LANGUAGE_FORTRAN + 1] = {};
  for (guint i = 0; i < config->sources->len; i++)
    is_used[language_detect_from_path(config->sources->pdata[i])] = true;
  if (!is_used[LANGUAGE_C] && !is_used[LANGUAGE_CXX])
    return create_compiler_argv(LANGUAGE_FORTRAN);
  GPtrArray* argv = create_compiler_argv(is_used[LANGUAGE_CXX] ? LANGUAGE_CXX : LANGUAGE_C);
  if (is_used[LANGUAGE_FIXED_FORTRAN] || is_used[LANGUAGE_FORTRAN])
    ARGV_APPEND(argv, "--fortran-runtime");
  return argv;
}

void compile_program(const struct launch_config* config, const struct workspace* workspace, const char* program)
{
  compile_sources(config, workspace);

  GPtrArray* argv = create_linker_argv(config);
  for (guint i = 0; i < config->sources->len; i++)
    ARGV_APPEND(argv, get_object_path(workspace, i));
  g_ptr_array_extend(argv, config->compiler_flags, nullptr, nullptr);
  ARGV_APPEND(argv, "--smpi-program", "-o", program);
  workspace_run_command(workspace, argv, get_compiler_environment(config, workspace), (struct child_options){});

  GError* error = nullptr;
  if (program_check_loadable(program, &error))
    return;
  if (output_files_has_content(program)) /* the next --build would reject it */
    unlink(program);
  workspace_fatal_error(workspace, "%s", error->message);
}
