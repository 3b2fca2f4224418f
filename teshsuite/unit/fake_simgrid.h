/* A library that stands for SimGrid and for src/sim. Stacks end in it. */
#ifndef SMPI_LEAKS_FAKE_SIMGRID_H
#define SMPI_LEAKS_FAKE_SIMGRID_H

#include "frames.h"

/* Calls the next step, as SimGrid does when it starts a rank or runs a callback. */
void fake_simgrid_run(const struct step* step);

#endif
