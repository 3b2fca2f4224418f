/* The calls that set and get the name of a communicator, datatype or window. */
#ifndef SMPI_LEAKS_ENVIRONMENT_NAMES_H
#define SMPI_LEAKS_ENVIRONMENT_NAMES_H

void names_init(void);

#endif
