/* The command line and the environment of a simulation that has not started yet. */
#ifndef SMPI_LEAKS_CLI_SIMULATION_H
#define SMPI_LEAKS_CLI_SIMULATION_H

#include <glib.h>

struct simulation {
  int rank_count;      /* 0 if the hosts determine it */
  GPtrArray* argv;     /* starts with smpimain or the user's simulator, and ends with nullptr */
  char** environment;  /* without the module in LD_PRELOAD */
  GPtrArray* settings; /* the module's */
};

#endif
