#include "instrumentation/filter/memory_operand.h"

#include <string.h>

/* The groups are the mnemonic without its AVX prefix, a preceding operand, and the memory operand. Operands with a
 * relocation suffix or a segment are the GOT's or thread-local, and do not match. */
static const char instruction_pattern[] = "^\\tv?(\\w+)\\t([%$][\\w-]+, )?([^\\s%@:(]*\\([^)]+\\))";

/* The first entry whose prefix the mnemonic has applies. A size of 0 is that of the vector register. */
static const struct {
  const char* prefix;
  unsigned size;
} moves[] = {
    {"movdq", 0}, {"movup", 0}, {"movap", 0}, {"movlp", 8}, {"movhp", 8}, {"movsd", 8}, {"movss", 4},
    {"movsl", 4}, {"movsw", 2}, {"movzw", 2}, {"movsb", 1}, {"movzb", 1}, {"movq", 8},  {"movl", 4},
    {"movd", 4},  {"movw", 2},  {"movb", 1},  {"pushq", 8}, {"fldt", 8},  {"fstpt", 8},
};

static unsigned get_vector_size(const char* line)
{
  if (strstr(line, "%zmm") != nullptr)
    return 64;
  return strstr(line, "%ymm") != nullptr ? 32 : 16;
}

GRegex* memory_operand_compile_regex(void)
{
  return g_regex_new(instruction_pattern, G_REGEX_RAW, 0, nullptr);
}

bool memory_operand_parse_line(const GRegex* regex, const char* line, struct memory_operand* operand)
{
  g_autoptr(GMatchInfo) match = nullptr;
  if (!g_regex_match(regex, line, 0, &match))
    return false;
  g_auto(GStrv) groups = g_match_info_fetch_all(match);
  for (size_t i = 0; i < G_N_ELEMENTS(moves); i++) {
    if (g_str_has_prefix(groups[1], moves[i].prefix)) {
      *operand =
          (struct memory_operand){g_strdup(groups[3]), moves[i].size != 0 ? moves[i].size : get_vector_size(line),
                                  *groups[2] != '\0' || strcmp(groups[1], "fstpt") == 0};
      return true;
    }
  }
  return false;
}
