/* One MPI job of a simulation. Ranks are numbered consecutively across all jobs, in start order. */
#ifndef SMPI_LEAKS_MODEL_INSTANCE_H
#define SMPI_LEAKS_MODEL_INSTANCE_H

struct instance {
  const char* name; /* interned */
  int first_rank;
  int size;
};

#endif
