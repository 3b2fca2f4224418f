/* The calls that duplicate and split a communicator, or create one from a group. */
#ifndef SMPI_LEAKS_COMMUNICATORS_CONSTRUCTORS_H
#define SMPI_LEAKS_COMMUNICATORS_CONSTRUCTORS_H

void constructors_install_implementations(void);

#endif
