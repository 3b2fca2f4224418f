#include "fake_simgrid.h"

#include "runtime/simgrid/computation_timer.h"
#include "runtime/simgrid/sim.h"
#include "runtime/simgrid/sim_settings.h"

struct sim_settings sim_settings;

/* The module knows SimGrid's library by this function. */
double simgrid_get_clock(void);
double simgrid_get_clock(void)
{
  return 0;
}

const char* sim_get_string_option(const char* name)
{
  return name;
}

void computation_timer_pause(void) {}
void computation_timer_resume(void) {}

void fake_simgrid_run(const struct step* step)
{
  CALL_NEXT_STEP(step, 0);
}
