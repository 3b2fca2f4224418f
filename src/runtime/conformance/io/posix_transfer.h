/* Moves the data of one access between a buffer and a descriptor.
 *
 * A buffer that is not dense, or needs conversion, passes through a staging buffer of bounded size. Each run of the
 * view is written with a system call of its own, so that no other byte of the file is ever written. Short runs that lie
 * close together are read with one system call. */
#ifndef SMPI_LEAKS_IO_POSIX_TRANSFER_H
#define SMPI_LEAKS_IO_POSIX_TRANSFER_H

#include "runtime/conformance/io/storage.h"

/* Returns the number of bytes of the buffer that were transferred. Sets `*error_number` to an errno value or to 0. */
int64_t posix_transfer_move_data(int descriptor, const struct file_view* view, const struct data_access* access,
                                 int* error_number);

#endif
