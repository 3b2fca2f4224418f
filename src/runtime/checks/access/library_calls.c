#include "runtime/checks/access/library_calls.h"

#include "runtime/checks/access/format_strings.h"
#include "runtime/checks/access/fortran_arrays.h"
#include "runtime/checks/access/shadow_memory.h"

#include <string.h>

struct library_call {
  struct access_site site;
  struct call_registers registers;
};

#define LOAD(address, size) accesses_check_range(site, address, size, ACCESS_LOAD)
#define STORE(address, size) accesses_check_range(site, address, size, ACCESS_STORE)
#define ASSIGN(address, size) accesses_check_range(site, address, size, ACCESS_ASSIGNMENT)
#define LOAD_ARRAY(descriptor) fortran_arrays_check_access(site, descriptor, ACCESS_LOAD)
#define STORE_ARRAY(descriptor) fortran_arrays_check_access(site, descriptor, ACCESS_STORE)
/* `named_count` is the number of named parameters of the function. `source_list` is the address of its va_list
 * argument. */
#define PRINT(format, named_count)                                                                                     \
  processor_init_va_list(&list, registers, site.frame, named_count),                                                   \
      format_strings_check_printf(site, (const char*)(format), &list)
#define PRINT_LIST(format, source_list)                                                                                \
  memcpy(&list, (const void*)(source_list), sizeof list),                                                              \
      format_strings_check_printf(site, (const char*)(format), &list)
#define SCAN(format, named_count)                                                                                      \
  processor_init_va_list(&list, registers, site.frame, named_count),                                                   \
      format_strings_check_scanf(site, (const char*)(format), &list, (int)r)

static size_t get_array_size(size_t count, size_t size)
{
  return count * size;
}

static uintptr_t read_machine_word(uintptr_t address, size_t index)
{
  return ((const uintptr_t*)address)[index];
}

/* A negative `count` is an error result. */
static size_t get_transferred_size(uintptr_t count)
{
  return (intptr_t)count < 0 ? 0 : count;
}

/* Includes the terminator, if that is within `max_size`. */
static size_t get_bounded_string_size(uintptr_t string, size_t max_size)
{
  return string == 0 ? 0 : MIN(strnlen((const char*)string, max_size) + 1, max_size);
}

static size_t get_string_size(uintptr_t string)
{
  return get_bounded_string_size(string, SIZE_MAX);
}

static size_t get_searched_size(uintptr_t string, uintptr_t found)
{
  return found != 0 ? found - string + 1 : get_string_size(string);
}

/* Counts the leading digits of `string`, and the character after them. */
static size_t get_number_size(uintptr_t string)
{
  return strspn((const char*)string, "0123456789") + 1;
}

static size_t get_printed_size(uintptr_t result, size_t capacity)
{
  return (int)result < 0 ? 0 : MIN((size_t)(int)result + 1, capacity);
}

static void check_append(struct access_site site, uintptr_t destination, uintptr_t source, size_t max_size)
{
  size_t source_length = strnlen((const char*)source, max_size);
  size_t old_length = strlen((const char*)destination) - source_length;
  LOAD(source, get_bounded_string_size(source, max_size));
  LOAD(destination, old_length);
  STORE(destination + old_length, source_length + 1);
}

static void check_comparison(struct access_site site, uintptr_t first, uintptr_t second, size_t max_size)
{
  size_t common_length = 0;
  while (common_length < max_size && ((const char*)first)[common_length] == ((const char*)second)[common_length] &&
         ((const char*)first)[common_length] != '\0')
    common_length++;
  LOAD(first, MIN(common_length + 1, max_size));
  LOAD(second, MIN(common_length + 1, max_size));
}

static void check_getline(struct access_site site, uintptr_t line_variable, uintptr_t length)
{
  if (get_transferred_size(length) != 0)
    STORE(read_machine_word(line_variable, 0), length + 1);
}

#define BEFORE(symbol, name, ...)                                                                                      \
  static void check_##symbol##_call(struct access_site site, const struct call_registers* registers)                   \
  {                                                                                                                    \
    [[maybe_unused]] const uintptr_t a = registers->integer_arguments[0], b = registers->integer_arguments[1],         \
                                     c = registers->integer_arguments[2], d = registers->integer_arguments[3],         \
                                     e = registers->integer_arguments[4], f = registers->integer_arguments[5],         \
                                     r = registers->result;                                                            \
    [[maybe_unused]] va_list list;                                                                                     \
    __VA_ARGS__;                                                                                                       \
  }
#define AFTER BEFORE
#include "common/watch/library_calls.def" /* NOLINT(readability-isolate-declaration) */
#undef BEFORE
#undef AFTER

static const struct library_function {
  void (*check)(struct access_site site, const struct call_registers* registers);
  bool needs_result;
  bool has_reserved_name; /* no application may define a function of this name */
} library_functions[LIBRARY_FUNCTION_COUNT] = {
#define BEFORE(symbol, ...) {check_##symbol##_call, false, #symbol[0] == '_'},
#define AFTER(symbol, ...) {check_##symbol##_call, true, #symbol[0] == '_'},
#include "common/watch/library_calls.def"
#undef BEFORE
#undef AFTER
};

/* This thread's call that is checked when it returns; `site.frame` is nullptr if there is none. A call by a signal
 * handler replaces it. */
static thread_local struct library_call pending_call;

/* An application may define its own `read` or `getline`, with other parameters. */
static bool is_library_function(uint32_t row_index, uintptr_t callee)
{
  if (library_functions[row_index].has_reserved_name || callee == access_state.verified_callees[row_index])
    return true;
  struct image image;
  if (!image_find_by_address(callee, &image) || objects_get_role(&image) != OBJECT_RUNTIME)
    return false;
  access_state.verified_callees[row_index] = callee;
  return true;
}

void library_calls_check(uint32_t row_index, uintptr_t callee, const struct call_registers* registers,
                         const uintptr_t* frame)
{
  if (row_index >= LIBRARY_FUNCTION_COUNT) /* the application was built with a later version of the module */
    return;
  const struct library_function* row = &library_functions[row_index];
  struct access_site site = {row_index, frame};
  if (callee == 0) {
    if (pending_call.site.accessor == site.accessor && pending_call.site.frame == frame) {
      struct library_call call = pending_call;
      pending_call.site.frame = nullptr;
      call.registers.result = registers->result;
      row->check(site, &call.registers);
    }
  } else if (!shadow_memory_has_buffers() || !is_library_function(row_index, callee)) {
    pending_call.site.frame = nullptr;
  } else if (row->needs_result) {
    pending_call = (struct library_call){site, *registers};
  } else {
    row->check(site, registers);
  }
}
