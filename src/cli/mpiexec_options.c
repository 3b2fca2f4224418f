#include "cli/mpiexec_options.h"

#include "cli/support/argv.h"
#include "common/errors.h"

#include <limits.h>
#include <string.h>

enum option_kind : unsigned char {
  OPTION_RANK_COUNT,
  OPTION_SCHEDULE_COUNT,
  OPTION_RANKS_PER_HOST,
  OPTION_MAPPING,
  OPTION_CORES_PER_RANK,
  OPTION_HOST_LIST,
  OPTION_HOSTFILE,
  OPTION_EXPORT,
  OPTION_VARIABLE,
  OPTION_DIRECTORY,
  OPTION_TIMEOUT,
  OPTION_IGNORED
};

/* Each name may follow one dash or two. */
static const struct option {
  enum option_kind kind;
  int value_count;
  const char* const* names;
} options[] = {
    {OPTION_RANK_COUNT, 1, STRING_LIST("np", "n", "c")},
    {OPTION_SCHEDULE_COUNT, 1, STRING_LIST("explore")},
    {OPTION_RANKS_PER_HOST, 1, STRING_LIST("ppn", "N", "npernode", "perhost")},
    {OPTION_MAPPING, 1, STRING_LIST("map-by")},
    {OPTION_CORES_PER_RANK, 1, STRING_LIST("cpus-per-proc", "cpus-per-rank")},
    {OPTION_HOST_LIST, 1, STRING_LIST("host", "hosts", "hostlist", "H")},
    {OPTION_HOSTFILE, 1, STRING_LIST("hostfile", "machinefile", "f")},
    {OPTION_EXPORT, 1, STRING_LIST("x")},
    {OPTION_VARIABLE, 2, STRING_LIST("genv", "env")},
    {OPTION_DIRECTORY, 1, STRING_LIST("wdir", "wd")},
    {OPTION_TIMEOUT, 1, STRING_LIST("timeout")},
    {OPTION_IGNORED, 0,
     STRING_LIST("oversubscribe", "nooversubscribe", "allow-run-as-root", "use-hwthread-cpus", "bind-to-core",
                 "bind-to-socket", "bind-to-none", "bycore", "bynode", "byslot", "report-bindings", "display-map",
                 "display-allocation", "tag-output", "timestamp-output", "prepend-rank", "l", "print-all-exitcodes",
                 "genvall", "envall", "enable-x", "disable-x", "q", "quiet", "v", "verbose")},
    {OPTION_IGNORED, 1,
     STRING_LIST("bind-to", "rank-by", "binding", "membind", "cpu-set", "cpu-list", "launcher", "launcher-exec",
                 "bootstrap", "iface", "prefix", "genvlist", "envlist", "prepend-pattern")},
    {OPTION_IGNORED, 2, STRING_LIST("mca", "gmca", "omca", "prtemca", "pmixmca")},
};

static int parse_positive_integer(const char* option, const char* value, const char* unit)
{
  gint64 number = 0;
  if (!g_ascii_string_to_signed(value, 10, 1, INT_MAX, &number, nullptr))
    fatal_error("option %s: '%s' is not a number of %s", option, value, unit);
  return (int)number;
}

static int compare_counts(gconstpointer first, gconstpointer second)
{
  return *(const int*)first - *(const int*)second;
}

/* `value` is a number such as "4", or a list of numbers and ranges such as "2,4,7-9". */
static void parse_rank_counts(struct launch_config* config, const char* option, const char* value)
{
  constexpr int MAX_LIST_LENGTH = 4096;
  config->rank_counts = nullptr;
  if (!g_regex_match_simple("^\\d+[-,]", value, G_REGEX_RAW, 0)) {
    config->rank_count = parse_positive_integer(option, value, "ranks");
    return;
  }
  GArray* counts = g_array_new(FALSE, FALSE, sizeof(int));
  g_auto(GStrv) ranges = g_strsplit(value, ",", -1);
  for (char** range = ranges; *range != nullptr; range++) {
    g_auto(GStrv) bounds = g_strsplit(*range, "-", 2);
    int first = parse_positive_integer(option, bounds[0] != nullptr ? bounds[0] : "", "ranks");
    int last = bounds[1] != nullptr ? parse_positive_integer(option, bounds[1], "ranks") : first;
    if (last < first)
      fatal_error("option %s: the range %s is empty", option, *range);
    if (last - first >= MAX_LIST_LENGTH - (int)counts->len)
      fatal_error("option %s: '%s' lists more than %d numbers of ranks", option, value, MAX_LIST_LENGTH);
    for (int i = 0; i <= last - first; i++) {
      int count = first + i;
      if (!g_array_binary_search(counts, &count, compare_counts, nullptr))
        g_array_sort(g_array_append_val(counts, count), compare_counts);
    }
  }
  config->rank_counts = counts;
  config->rank_count = g_array_index(counts, int, 0);
}

/* An `assignment` without a value exports the launcher's variable, which the ranks inherit anyway. */
static void set_variable(const char* option, const char* assignment)
{
  g_auto(GStrv) parts = g_strsplit(assignment, "=", 2);
  if (parts[0] == nullptr || *parts[0] == '\0')
    fatal_error("option %s: '%s' names no variable", option, assignment);
  if (parts[1] != nullptr)
    g_setenv(parts[0], parts[1], TRUE);
}

/* Open MPI's "ppr:3:node" is a number of ranks for each host. Other resources, and the modifier PE=N, make the number
 * of ranks depend on the hardware. The other policies leave it unchanged. */
static void parse_mapping(struct launch_config* config, const char* option, const char* value)
{
  g_autofree char* policy = g_ascii_strdown(value, -1);
  g_auto(GStrv) fields = g_strsplit_set(policy, ":,", -1);
  bool is_per_resource = g_strcmp0(fields[0], "ppr") == 0;
  if (is_per_resource && g_strv_length(fields) < 3)
    fatal_error("option %s: '%s' is not of the form ppr:COUNT:RESOURCE", option, value);
  int count = is_per_resource ? parse_positive_integer(option, fields[1], "ranks") : 0;
  if (is_per_resource && strcmp(fields[2], "node") == 0)
    config->ranks_per_host = count;
  else if (is_per_resource || strstr(policy, "pe=") != nullptr)
    config->hardware_option = g_strconcat(option, " ", value, nullptr);
}

void mpiexec_check_rank_count(const struct launch_config* config)
{
  if (config->hardware_option != nullptr && config->rank_count == 0 && config->ranks_per_host == 0)
    fatal_error("with %s the number of ranks depends on the hardware: specify it with -n", config->hardware_option);
}

static void apply_option(struct launch_config* config, enum option_kind kind, const char* option, const char* value)
{
  switch (kind) {
    case OPTION_RANK_COUNT:
      parse_rank_counts(config, option, value);
      break;
    case OPTION_SCHEDULE_COUNT:
      config->schedule_count = parse_positive_integer(option, value, "schedules");
      break;
    case OPTION_RANKS_PER_HOST:
      config->ranks_per_host = parse_positive_integer(option, value, "ranks");
      break;
    case OPTION_MAPPING:
      parse_mapping(config, option, value);
      break;
    case OPTION_CORES_PER_RANK:
      config->hardware_option = g_strconcat(option, " ", value, nullptr);
      break;
    case OPTION_HOST_LIST:
      config->host_list = config->host_list == nullptr ? value : g_strconcat(config->host_list, ",", value, nullptr);
      break;
    case OPTION_HOSTFILE:
      config->hostfile = require_readable_path(option, value);
      break;
    case OPTION_EXPORT:
    case OPTION_VARIABLE:
      set_variable(option, value);
      break;
    case OPTION_DIRECTORY:
      config->working_directory = value;
      break;
    case OPTION_TIMEOUT:
      config->timeout_seconds = parse_positive_integer(option, value, "seconds");
      break;
    case OPTION_IGNORED:
      break;
  }
}

int mpiexec_parse_option(struct launch_config* config, char** argv)
{
  const char* equals = strchr(argv[0], '='); /* as in --np=4 */
  g_autofree char* option_text = g_strndup(argv[0], strcspn(argv[0], "="));
  const char* name = option_text + (option_text[1] == '-' ? 2 : 1);
  for (const struct option* option = options; option < options + G_N_ELEMENTS(options); option++) {
    if (!g_strv_contains(option->names, name))
      continue;
    const char* value = equals != nullptr ? equals + 1 : argv[1];
    bool is_assignment = option->kind == OPTION_VARIABLE && value != nullptr && strchr(value, '=') != nullptr;
    int consumed_value_count = MAX(0, option->value_count - (equals != nullptr) - is_assignment);
    if ((int)g_strv_length(argv + 1) < consumed_value_count)
      fatal_error("option %s needs %s", option_text, option->value_count == 1 ? "a value" : "a name and a value");
    if (option->kind == OPTION_VARIABLE && !is_assignment)
      value = g_strconcat(value, "=", argv[consumed_value_count], nullptr);
    apply_option(config, option->kind, option_text, value);
    for (int i = 0;
         i <= consumed_value_count && (option->kind == OPTION_RANK_COUNT || option->kind == OPTION_SCHEDULE_COUNT); i++)
      ARGV_APPEND(config->exploration_arguments, argv[i]);
    return 1 + consumed_value_count;
  }
  return 0;
}
