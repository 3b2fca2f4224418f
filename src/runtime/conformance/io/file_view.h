/* A file view. A view offset counts the bytes that the view makes visible, in the file's data representation. */
#ifndef SMPI_LEAKS_IO_FILE_VIEW_H
#define SMPI_LEAKS_IO_FILE_VIEW_H

#include "runtime/objects/datatype.h"

#include <glib.h>

enum data_representation : uint8_t { REPRESENTATION_NATIVE, REPRESENTATION_INTERNAL, REPRESENTATION_EXTERNAL32 };

/* It holds a reference to each type. */
struct file_view {
  int64_t displacement;
  struct datatype* element_type; /* the program's etype */
  struct datatype* file_type;    /* the program's filetype */
  struct datatype* stored_type;  /* `file_type` with the sizes and displacements of the representation */
  int64_t element_size;          /* of `element_type` in the file; 1 if that type is empty */
  enum data_representation representation;
};

struct file_view file_view_create(int64_t displacement, struct datatype* element_type, struct datatype* file_type,
                                  enum data_representation representation);
void file_view_destroy(struct file_view* view);

/* Checks the standard's rules for the types of a view. */
bool file_view_check_types(const struct file_view* view, bool is_writable, GError** error);

/* Returns the number of bytes that one element of `type` has in the file. */
int64_t file_view_get_stored_size(const struct file_view* view, const struct datatype* type);

/* Returns a new reference to `type` as it is laid out in the file. */
struct datatype* file_view_create_stored_type(const struct file_view* view, struct datatype* type);

/* Converts `element_count` etypes to a view offset. */
bool file_view_convert_offset(const struct file_view* view, int64_t element_count, int64_t* view_offset,
                              GError** error);

/* Checks that the `byte_count` bytes from `view_offset` on have file displacements that MPI_Offset can represent. */
bool file_view_check_range(const struct file_view* view, int64_t view_offset, int64_t byte_count, GError** error);

/* Returns the file displacement of `view_offset`, which has passed file_view_check_range. */
int64_t file_view_get_displacement(const struct file_view* view, int64_t view_offset);

/* Returns the view offset of the first multiple of `unit` bytes that begins at or after the displacement `file_size`.
 */
int64_t file_view_find_end(const struct file_view* view, int64_t file_size, int64_t unit);

#endif
