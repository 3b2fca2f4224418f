/* Regular files that the launcher has inherited as descriptors above 2, as after `3<input` or `4>>log`. The first run
 * shares them with the user's shell. Each isolated run reopens them, in its file view. */
#ifndef SMPI_LEAKS_OPTIONS_INHERITED_FILES_H
#define SMPI_LEAKS_OPTIONS_INHERITED_FILES_H

/* Returns the descriptors and their current offsets, as text. `has_writable` receives whether any is open for writing.
 */
char* inherited_files_list(bool* has_writable);

/* Replaces each descriptor in `list`, from inherited_files_list, by a new open file with the same flags and offset. */
void inherited_files_reopen(const char* list);

#endif
