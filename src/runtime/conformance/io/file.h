/* The state of an open file, and the errors of its calls. */
#ifndef SMPI_LEAKS_IO_FILE_H
#define SMPI_LEAKS_IO_FILE_H

#include "runtime/conformance/io/file_error.h"
#include "runtime/conformance/io/file_view.h"
#include "runtime/objects/communicator.h"
#include "runtime/objects/file.h"

enum access_direction : uint8_t { ACCESS_READ, ACCESS_WRITE };

/* See file_collectives.h. */
struct collective_round {
  int arrival_count;
  int64_t value;
  GError* error;
};

/* What the members of one MPI_File_open share. It is a GLib reference-counted box. */
struct shared_file {
  const struct storage* storage;
  char* path;             /* rank 0's file name, without its file system prefix */
  GPtrArray* other_paths; /* of the members whose path differs from it */
  int access_mode;
  int64_t position;           /* the shared pointer, as a view offset */
  int64_t* ordered_positions; /* by rank: the size of its ordered access, and then its view offset */
  struct collective_round pending_round;
  struct collective_round completed_round;

  /* POSIX storage */
  int descriptor;
  int directory_descriptor; /* with MPI_MODE_DELETE_ON_CLOSE, the working directory at the open; otherwise -1 */
  bool needs_flush;

  /* Simulated storage */
  int64_t* simulated_size;
};

struct file {
  struct file_object base;
  struct communicator* communicator; /* private to the file */
  struct shared_file* shared;
  struct file_view view;
  int64_t position; /* the individual pointer, as a view offset */
  bool is_atomic;
  int split_end_call; /* the id of the call that completes `base.split_request` */
  MPI_File smpi_file; /* with simulated storage, SMPI's file, which takes the time; otherwise MPI_FILE_NULL */
};

/* `handle` has been validated. */
static inline struct file* file_from_handle(MPI_File handle)
{
  return (struct file*)handle;
}

/* Frees `error`, which may be nullptr, and returns the error code of the current call for it. */
int file_return_error(GError* error);

/* Each of these returns false and sets `error` if the call is not allowed. */
bool file_check_not_negative(int64_t value, const char* parameter_name, GError** error);
bool file_check_direction(const struct file* file, enum access_direction direction, GError** error);
bool file_check_not_sequential(const struct file* file, GError** error);

#endif
