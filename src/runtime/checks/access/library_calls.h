/* Checks the loads and stores that the C, C++ and Fortran runtime libraries perform for watched code. */
#ifndef SMPI_LEAKS_ACCESS_LIBRARY_CALLS_H
#define SMPI_LEAKS_ACCESS_LIBRARY_CALLS_H

#include "common/watch/watch_interface.h"

library_call_handler library_calls_check;

#endif
