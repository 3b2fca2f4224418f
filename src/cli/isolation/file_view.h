/* A copy-on-write view of the whole file system, private to one run.
 *
 * The view stores the entry with the logical path P at ROOT/P, and imports an entry only when a run needs it there. An
 * imported directory starts empty. An imported regular file is a sparse placeholder until it is copied up, and an
 * imported device, FIFO or socket is a symbolic link to the real one. Real files are only read.
 *
 * A logical path is absolute and canonical, and the root directory is "". Functions that return false set errno. */
#ifndef SMPI_LEAKS_ISOLATION_FILE_VIEW_H
#define SMPI_LEAKS_ISOLATION_FILE_VIEW_H

#include <glib.h>

struct file_view;

/* Call file_view_reset_entries before the first use. Directory listings omit the real directory `workspace`. Both paths
 * are canonical. */
struct file_view* file_view_new(const char* root, const char* workspace);

/* Also removes the root directory. */
void file_view_free(struct file_view* view);

/* Discards all entries, and creates an empty root directory. */
bool file_view_reset_entries(struct file_view* view);

const char* file_view_get_root(const struct file_view* view);

/* Returns the path from which `logical_path` is read now: a real path, or one below the root. */
char* file_view_locate_path(struct file_view* view, const char* logical_path);

/* Whether `logical_path` still denotes the real entry of that name, or its absence. */
bool file_view_is_original(struct file_view* view, const char* logical_path);

/* Imports `logical_path`, which need not exist, and its ancestors. */
bool file_view_import_path(struct file_view* view, const char* logical_path);

/* Imports the directory `logical_path` and all its entries. */
bool file_view_import_entries(struct file_view* view, const char* logical_path);

/* Imports `logical_path`, and detaches a regular file or symbolic link from the real one. */
bool file_view_copy_up_entry(struct file_view* view, const char* logical_path, bool keeps_content);

/* These follow a successful system call on imported entries below the root. */
void file_view_record_removal(struct file_view* view, const char* logical_path);
void file_view_record_exchange(struct file_view* view, const char* first_path, const char* second_path);

#endif
