/* The calls that read and write files. */
#ifndef SMPI_LEAKS_IO_FILE_ACCESS_H
#define SMPI_LEAKS_IO_FILE_ACCESS_H

void file_access_init(void);

#endif
