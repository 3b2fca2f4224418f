/* The calls that open, close and delete files. */
#ifndef SMPI_LEAKS_IO_FILE_LIFETIME_H
#define SMPI_LEAKS_IO_FILE_LIFETIME_H

void file_lifetime_init(void);
void file_lifetime_destroy(void);

#endif
