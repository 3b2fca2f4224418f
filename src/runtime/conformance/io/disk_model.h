/* Takes the time of a file call on SimGrid's disks, by making the same call on SMPI's file.
 *
 * SMPI's file gets the program's offsets and counts, but never its buffers, into which SMPI's collective access copies
 * arbitrary bytes. Of the calls that SMPI lacks, a split collective becomes the blocking collective, and a non-blocking
 * access becomes the blocking independent one. */
#ifndef SMPI_LEAKS_IO_DISK_MODEL_H
#define SMPI_LEAKS_IO_DISK_MODEL_H

#include "runtime/conformance/io/storage.h"

static inline bool disk_model_is_used(const struct file* file)
{
  return file->shared->storage == &simulated_storage;
}

/* Repeats the current call, which is on `file`; with invalid arguments, as one that transfers nothing. Returns whether
 * it has waited for all members. Other ranks run. */
bool disk_model_repeat_call(struct file* file, bool has_valid_arguments);

/* Closes SMPI's file after a failed open. All members call it. */
void disk_model_cancel_open(struct file* file);

/* Moves a pointer of SMPI's file, after a seek has determined `view_offset`. */
void disk_model_set_pointer(const struct file* file, bool is_shared, int64_t view_offset);

/* `path` lies on a disk of the calling rank's host. */
void disk_model_delete_file(const char* path);

#endif
