#ifndef SMPI_LEAKS_SIMGRID_SIMULATION_SCOPE_HPP
#define SMPI_LEAKS_SIMGRID_SIMULATION_SCOPE_HPP

#include <smpi/smpi.h>

// Brackets code that may yield, as an MPI call of SMPI does: it charges the preceding computation, and afterwards maps
// the rank's globals again.
struct SimulationScope {
  SimulationScope() { smpi_bench_end(); }
  SimulationScope(const SimulationScope&) = delete;
  SimulationScope& operator=(const SimulationScope&) = delete;
  ~SimulationScope() { smpi_bench_begin(); }
};

#endif
