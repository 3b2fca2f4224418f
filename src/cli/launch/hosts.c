#include "cli/launch/hosts.h"

#include "common/errors.h"
#include "common/text_lines.h"

#include <string.h>

static constexpr int DEFAULT_RANK_COUNT = 4;
static constexpr int MAX_SLOT_COUNT = 1 << 24;

/* An entry is "name", "name:2" or, in Open MPI's syntax, "name slots=2". A comment may follow. */
#define MAX_SLOTS_PATTERN "(?:\\s+max[-_]slots\\s*=\\s*(\\d+))?"
#define ENTRY_PATTERN                                                                                                  \
  "^\\s*([^:#=]*?)" MAX_SLOTS_PATTERN "(?:(?:\\s*:|\\s+slots\\s*=)\\s*(\\d+))?" MAX_SLOTS_PATTERN "\\s*(?:#.*)?$"

struct host_parser {
  const struct launch_config* config;
  const GRegex* entry_regex;
  GHashTable* seen_hosts;
  GPtrArray* slots;
};

static void add_slots(GPtrArray* slots, char* host, guint64 count)
{
  for (; count > 0 && slots->len < MAX_SLOT_COUNT; count--)
    g_ptr_array_add(slots, host);
}

/* Returns the slot count of a matched entry: the explicit count, else max_slots from before or after it, else 1. */
static guint64 get_slot_count(const GMatchInfo* match)
{
  static const int capture_groups[] = {3, 2, 4};
  for (size_t i = 0; i < G_N_ELEMENTS(capture_groups); i++) {
    g_autofree char* digits = g_match_info_fetch(match, capture_groups[i]);
    if (digits != nullptr && *digits != '\0')
      return g_ascii_strtoull(digits, nullptr, 10);
  }
  return 1;
}

static bool parse_entry(char* entry, [[maybe_unused]] int line_number, void* context, GError** error)
{
  const struct host_parser* parser = context;
  g_autoptr(GMatchInfo) match = nullptr;
  char* host = g_regex_match(parser->entry_regex, entry, 0, &match) ? g_match_info_fetch(match, 1) : nullptr;
  /* A host name may contain whitespace only if the user's platform defines the hosts. */
  if (host == nullptr || (strpbrk(host, " \t") != nullptr && parser->config->platform == nullptr)) {
    g_set_error(error, USER_ERROR, 0, "'%s' is not a host: write NAME, NAME:COUNT or NAME slots=COUNT", entry);
    g_free(host);
    return false;
  }
  /* With `ranks_per_host`, a repeated host gets no further slots. */
  int ranks_per_host = parser->config->ranks_per_host;
  if (*host != '\0' && (ranks_per_host == 0 || g_hash_table_add(parser->seen_hosts, host)))
    add_slots(parser->slots, host, ranks_per_host != 0 ? (guint64)ranks_per_host : get_slot_count(match));
  return true;
}

static void add_listed_hosts(GPtrArray* slots, const struct launch_config* config)
{
  g_autoptr(GRegex) entry_regex = g_regex_new(ENTRY_PATTERN, G_REGEX_RAW, 0, nullptr);
  g_autoptr(GHashTable) seen_hosts = g_hash_table_new(g_str_hash, g_str_equal);
  struct host_parser parser = {config, entry_regex, seen_hosts, slots};
  GError* error = nullptr;
  g_autofree char* content = nullptr;
  gsize length = 0;
  if (config->host_list != nullptr) {
    g_auto(GStrv) entries = g_strsplit(config->host_list, ",", -1);
    for (char** entry = entries; *entry != nullptr && error == nullptr; entry++)
      parse_entry(*entry, 0, &parser, &error);
  } else if (g_file_get_contents(config->hostfile, &content, &length, &error)) {
    text_lines_parse(config->hostfile, content, length, parse_entry, &parser, &error);
  }
  if (error != nullptr)
    fatal_error("%s", error->message);
  if (slots->len == 0)
    fatal_error("%s names no host", config->host_list != nullptr ? "option -host" : config->hostfile);
}

static void add_generated_hosts(GPtrArray* slots, const struct launch_config* config, int rank_count)
{
  int ranks_per_host = MAX(config->ranks_per_host, 1);
  int default_rank_count = config->ranks_per_host != 0 ? ranks_per_host : DEFAULT_RANK_COUNT;
  int last_index = ((rank_count != 0 ? rank_count : default_rank_count) - 1) / ranks_per_host;
  int digit_count = g_snprintf(nullptr, 0, "%d", last_index);
  for (int i = 0; i <= last_index && slots->len < MAX_SLOT_COUNT; i++)
    add_slots(slots, g_strdup_printf("node%0*d", digit_count, i), (guint64)ranks_per_host);
}

GPtrArray* hosts_list_slots(const struct launch_config* config, int rank_count)
{
  bool has_host_list = config->host_list != nullptr || config->hostfile != nullptr;
  if (!has_host_list && config->platform != nullptr) {
    if (config->ranks_per_host != 0)
      fatal_error("ranks per host need -host or -hostfile when there is a -platform");
    return nullptr;
  }
  GPtrArray* slots = g_ptr_array_new();
  if (has_host_list)
    add_listed_hosts(slots, config);
  else
    add_generated_hosts(slots, config, rank_count);
  /* SimGrid would also wrap around, but it prints a message then. */
  for (guint i = 0; slots->len < (guint)MIN(rank_count, MAX_SLOT_COUNT); i++)
    g_ptr_array_add(slots, slots->pdata[i]);
  return slots;
}
