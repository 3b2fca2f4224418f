/* Where the bytes of a file are. No function here yields to another rank or takes simulated time. */
#ifndef SMPI_LEAKS_IO_STORAGE_H
#define SMPI_LEAKS_IO_STORAGE_H

#include "runtime/conformance/io/file.h"

struct data_access {
  enum access_direction direction;
  struct typed_buffer buffer;
  int64_t view_offset;
  int64_t byte_count; /* in the file's representation */
};

/* A function that fails sets its last argument. */
struct storage {
  void (*open)(struct shared_file* shared, GError** error);
  void (*close)(struct shared_file* shared, GError** error); /* also applies MPI_MODE_DELETE_ON_CLOSE */
  void (*remove)(const char* path, GError** error);
  int64_t (*get_size)(const struct shared_file* shared, GError** error);
  void (*set_size)(struct shared_file* shared, int64_t size, GError** error);
  void (*preallocate)(struct shared_file* shared, int64_t size, GError** error);
  void (*flush)(struct shared_file* shared, GError** error);
  /* Returns the number of bytes of the buffer that were transferred. `access` is not empty. */
  int64_t (*transfer)(const struct file* file, const struct data_access* access, GError** error);
};

extern const struct storage posix_storage;

/* It has the size of each file, which starts as that on SimGrid's disk, and no data. */
extern const struct storage simulated_storage;

void simulated_storage_init(void);
void simulated_storage_destroy(void);

#endif
