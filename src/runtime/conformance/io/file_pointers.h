/* The calls that move and query the individual and the shared file pointer. */
#ifndef SMPI_LEAKS_IO_FILE_POINTERS_H
#define SMPI_LEAKS_IO_FILE_POINTERS_H

void file_pointers_init(void);

#endif
