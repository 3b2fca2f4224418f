/* The ELF file of an object: its symbols, code and debug information. A registry opens each file on first use. All
 * addresses are relative to the object's load address. */
#ifndef SMPI_LEAKS_SYMBOLS_BINARY_H
#define SMPI_LEAKS_SYMBOLS_BINARY_H

#include "runtime/loader/objects.h"

#include <elfutils/libdwfl.h>

struct symbol {
  Dwarf_Addr start;
  Dwarf_Addr end;
  const char* name;
};

struct binary {
  const struct object* object;
  Dwfl* session;
  int closed_descriptor; /* the descriptor that `session` was given, if this file has closed it; otherwise -1 */
  Elf* elf;              /* nullptr if the file was deleted or has changed */
  Dwarf* dwarf;          /* nullptr without debug information */
  Dwarf_Addr dwarf_bias;
  GArray* functions;       /* struct symbol, sorted by address */
  GArray* statics;         /* the same for the data objects */
  struct symbol constants; /* the section .rodata */
  GHashTable* functions_by_name;
  GPtrArray* units; /* scopes.c creates these two on first use */
  GArray* unit_ranges;
  GArray* static_entries[2]; /* static_index.c creates them on first use; the second has the thread-local ones */
  bool is_corrupt;
  bool is_in_trace;      /* only then does a report warn about the file */
  bool lacks_descriptor; /* no file descriptor was available to open it */
};

/* symbolizer_init and symbolizer_destroy call these. */
void binary_init_registry(void);
void binary_destroy_registry(void);

/* Never returns nullptr. The first call for `object` must run on the auxiliary stack. */
struct binary* binary_get(const struct object* object);

/* The same for a caller on any stack. */
struct binary* binary_get_from_any_stack(const struct object* object);

/* Return the symbol that contains `address`, or nullptr. */
const struct symbol* binary_find_function(const struct binary* binary, Dwarf_Addr address);
const struct symbol* binary_find_static(const struct binary* binary, Dwarf_Addr address);

/* Returns the range of .rodata around `address` that no symbol covers, which holds literals; its `name` is nullptr. The
 * range is empty if `address` lies in a symbol or in another section. */
struct symbol binary_get_unnamed_constants(const struct binary* binary, Dwarf_Addr address);

/* Returns nullptr unless exactly one function has this `name`. */
const struct symbol* binary_find_function_by_name(struct binary* binary, const char* name);

/* Returns the symbol that the call before `return_address` targets, or nullptr for an indirect call. */
const char* binary_find_callee(const struct binary* binary, Dwarf_Addr return_address);

bool binary_is_in_plt(const struct binary* binary, Dwarf_Addr address);

/* Appends to `warnings` one line for each file of a trace that could not be read completely. The caller frees them. */
void binary_append_warnings(GPtrArray* warnings);

/* These two apply to elements whose first member is a Dwarf_Addr. */
guint binary_count_addresses_up_to(GArray* sorted, Dwarf_Addr max_address);
int binary_compare_addresses(gconstpointer first, gconstpointer second);

#endif
