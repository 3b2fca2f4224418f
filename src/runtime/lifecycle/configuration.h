/* Loads the module's options and suppression rules from SimGrid, the environment and the smpi-leaks command. */
#ifndef SMPI_LEAKS_LIFECYCLE_CONFIGURATION_H
#define SMPI_LEAKS_LIFECYCLE_CONFIGURATION_H

/* Invalid input is a fatal error. */
void configuration_load(void);

#endif
