/* The calls that create, merge and query intercommunicators. */
#ifndef SMPI_LEAKS_COMMUNICATORS_INTERCOMMUNICATORS_H
#define SMPI_LEAKS_COMMUNICATORS_INTERCOMMUNICATORS_H

void intercommunicators_install_implementations(void);

#endif
