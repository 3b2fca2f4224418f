/* The calls on a file's size, hints, group, access mode and consistency. */
#ifndef SMPI_LEAKS_IO_FILE_PROPERTIES_H
#define SMPI_LEAKS_IO_FILE_PROPERTIES_H

void file_properties_init(void);

#endif
