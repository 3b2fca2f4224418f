/* The source expression and the type of a location in memory, such as `solver->halo.types[2]`.
 *
 * A path starts at a variable, and is extended by the members and elements that contain an offset, and by the pointers
 * that lead to other blocks. The expression ends early where the type becomes unknown, or where the source could not
 * name the next part, as inside a container of the C++ library. All functions must run on the auxiliary stack. */
#ifndef SMPI_LEAKS_SYMBOLS_ACCESS_PATH_H
#define SMPI_LEAKS_SYMBOLS_ACCESS_PATH_H

#include <elfutils/libdw.h>
#include <glib.h>

struct access_path {
  Dwarf_Die type; /* of the scalar, pointer or Fortran array descriptor at the location; `addr` is nullptr if unknown */
  bool is_fortran;
  bool is_expression_final;
  GString* expression; /* nullptr if only the type is needed; the caller owns it */
};

enum value_class { VALUE_UNKNOWN, VALUE_INTEGER, VALUE_FLOATING_POINT, VALUE_OTHER };

/* Returns the size of `variable`, which for a Fortran array with a descriptor is that of its pointer, or 0 if it is not
 * constant. */
size_t access_path_get_variable_size(Dwarf_Die* variable);

/* Returns the path of the location `offset` bytes into `variable`. */
struct access_path access_path_begin(Dwarf_Die* variable, uint64_t offset, GString* expression);

struct pointer_step {
  uintptr_t location; /* of the pointer; 0 if the memory around it is not the variable's, as in a register */
  uintptr_t value;
  uintptr_t block_end; /* of the block that it points into */
  uintptr_t target;    /* an address in that block */
};

/* Extends `path`, which ends at the pointer of `step`, to the target. */
void access_path_follow_pointer(struct access_path* path, struct pointer_step step);

/* Classify the value at the end of `path`, and the objects that it points to. */
enum value_class access_path_get_value_class(struct access_path path);
enum value_class access_path_get_pointee_class(struct access_path path);

#endif
