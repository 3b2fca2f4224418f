/* The paths of the product's other files, relative to the command, in an installation prefix or the build tree. */
#ifndef SMPI_LEAKS_SUPPORT_INSTALLATION_H
#define SMPI_LEAKS_SUPPORT_INSTALLATION_H

/* The caller frees the results. */
char* installation_get_module_path(void);

/* Returns the directory of the watch runtime, the toolchain file and the compiler wrappers. */
char* installation_get_support_directory(void);

#endif
