/* smpi-leaks-watch-filter TREE_DUMP INPUT OUTPUT
 *
 * GCC does not instrument the copy of a struct that a call takes or returns by value. The specs of the watch therefore
 * run this filter between the compiler and the assembler. It reads the source locations of such calls from TREE_DUMP,
 * and copies the assembly INPUT to OUTPUT ("-" for standard output) with a check before each load and store that has
 * one of those locations. */
#include "instrumentation/filter/aggregate_calls.h"
#include "instrumentation/filter/memory_operand.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

static constexpr unsigned MAX_CHECK_SIZE = 8;

/* The processor's assembler macros define the three directives. */
static void write_checks(const struct memory_operand* operand, FILE* output)
{
  for (unsigned offset = 0; offset < operand->size; offset += MAX_CHECK_SIZE) {
    if (offset == 0)
      fprintf(output, "\tsmpi_leaks_select_operand %s\n", operand->address);
    else
      fprintf(output, "\tsmpi_leaks_advance_operand %u\n", MAX_CHECK_SIZE);
    fprintf(output, "\tsmpi_leaks_check_operand %s, %u\n", operand->is_store ? "store" : "load",
            MIN(operand->size, MAX_CHECK_SIZE));
  }
}

static void filter_assembly(GHashTable* calls, FILE* input, FILE* output)
{
  g_autoptr(GRegex) operand_regex = memory_operand_compile_regex();
  bool is_in_call = false;
  g_autofree char* line = nullptr;
  for (size_t capacity = 0; getline(&line, &capacity, input) >= 0; fputs(line, output)) {
    struct memory_operand operand;
    if (g_str_has_prefix(line, "\t.loc ")) { /* FILE_NUMBER LINE COLUMN */
      char* end = strpbrk(line, " ");
      strtoul(end, &end, 10);
      unsigned long line_number = strtoul(end, &end, 10);
      is_in_call = aggregate_calls_has_location(calls, line_number, strtoul(end, nullptr, 10));
    } else if (is_in_call && memory_operand_parse_line(operand_regex, line, &operand)) {
      write_checks(&operand, output);
      g_free(operand.address);
    }
  }
}

int main(int argc, char** argv)
{
  if (argc != 4)
    errx(EXIT_FAILURE, "expected the arguments TREE_DUMP INPUT OUTPUT");
  g_autoptr(GHashTable) calls = aggregate_calls_read_dump(argv[1]);
  FILE* input = fopen(argv[2], "r");
  if (input == nullptr)
    err(EXIT_FAILURE, "cannot read %s", argv[2]);
  FILE* output = strcmp(argv[3], "-") == 0 ? stdout : fopen(argv[3], "w");
  if (output == nullptr)
    err(EXIT_FAILURE, "cannot write %s", argv[3]);
  filter_assembly(calls, input, output);
  if (ferror(input) || ferror(output) || fclose(input) != 0 || fclose(output) != 0)
    err(EXIT_FAILURE, "cannot copy %s to %s", argv[2], argv[3]);
  return EXIT_SUCCESS;
}
