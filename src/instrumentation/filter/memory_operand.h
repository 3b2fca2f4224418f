/* The memory operand of an instruction that GCC uses to copy a struct. Each processor has its own parser. */
#ifndef SMPI_LEAKS_FILTER_MEMORY_OPERAND_H
#define SMPI_LEAKS_FILTER_MEMORY_OPERAND_H

#include <glib.h>

struct memory_operand {
  char* address; /* the arguments of the macro smpi_leaks_select_operand; the caller frees it */
  unsigned size; /* in bytes */
  bool is_store;
};

/* The caller frees the result. */
GRegex* memory_operand_compile_regex(void);

/* Returns false if `line` of the compiler's output is not such an instruction. `regex` is the result of
 * memory_operand_compile_regex. */
bool memory_operand_parse_line(const GRegex* regex, const char* line, struct memory_operand* operand);

#endif
