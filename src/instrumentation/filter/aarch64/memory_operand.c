#include "instrumentation/filter/memory_operand.h"

#include <string.h>

/* The groups are "ld" or "st", "p" for a pair, the size suffix, the class of the first register, the base, and the
 * offset or index, if it applies before the access. */
static const char instruction_pattern[] =
    "^\\t(ld|st)(?:u?r|(p))s?([bhw]?)\\t([bhwsxdq])\\w+, (?:\\w+, )?\\[(\\w+)(?:, #?([^\\]]+))?\\]()";

static unsigned get_size(char size_letter)
{
  switch (size_letter) {
    case 'b':
      return 1;
    case 'h':
      return 2;
    case 'w':
    case 's':
      return 4;
    case 'q':
      return 16;
    default:
      return 8;
  }
}

GRegex* memory_operand_compile_regex(void)
{
  return g_regex_new(instruction_pattern, G_REGEX_RAW, 0, nullptr);
}

bool memory_operand_parse_line(const GRegex* regex, const char* line, struct memory_operand* operand)
{
  g_autoptr(GMatchInfo) match = nullptr;
  if (!g_regex_match(regex, line, 0, &match) || strstr(line, ":got") != nullptr || strstr(line, ":tls") != nullptr)
    return false;
  g_auto(GStrv) groups = g_match_info_fetch_all(match);
  const char* offset = *groups[6] != '\0' ? groups[6] : "0";
  bool is_constant = g_ascii_isdigit(*offset) || *offset == '-';
  *operand = (struct memory_operand){
      g_strdup_printf("%d, %s, %s", is_constant, groups[5], offset),
      get_size(*groups[*groups[3] != '\0' ? 3 : 4]) * (*groups[2] != '\0' ? 2 : 1),
      strcmp(groups[1], "st") == 0,
  };
  return true;
}
