/* The file operations of a file view: placeholders for real files, their content, and the removal of the view's files.
 * Functions that return false set errno. */
#ifndef SMPI_LEAKS_CLI_FILE_COPY_H
#define SMPI_LEAKS_CLI_FILE_COPY_H

#include <sys/stat.h>

/* Creates at `path` the placeholder for the real entry `origin`, whose lstat result is `status`: an empty directory, a
 * sparse file of the same size, or a symbolic link. */
bool create_placeholder(const char* path, const char* origin, const struct stat* status);

/* Copies the content of the regular file `origin` into its placeholder at `path`. */
bool fill_placeholder(const char* path, const char* origin);

/* Removes `name`, relative to the directory descriptor `parent`, including directories without write permission. */
void remove_tree(int parent, const char* name);

#endif
