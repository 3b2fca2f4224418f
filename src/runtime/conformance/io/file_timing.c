#include "runtime/conformance/io/file_timing.h"

#include "runtime/conformance/collectives/collectives.h"
#include "runtime/conformance/io/disk_model.h"
#include "runtime/simgrid/activities.h"
#include "runtime/simgrid/sim.h"
#include "runtime/simgrid/sim_control.h"
#include "runtime/state/ranks.h"

static constexpr double LATENCY_SECONDS = 1e-5;
static constexpr double READ_BYTES_PER_SECOND = 200e6;
static constexpr double WRITE_BYTES_PER_SECOND = 100e6;

static struct {
  double* idle_times; /* by world rank: the simulated time at which its device completes its last access */
} timing;

void file_timing_init(int rank_count)
{
  timing.idle_times = g_new0(double, rank_count);
}

void file_timing_destroy(void)
{
  g_clear_pointer(&timing.idle_times, g_free);
}

void file_timing_wait_for_members(struct file* file, bool has_valid_arguments)
{
  if (disk_model_is_used(file) && disk_model_repeat_call(file, has_valid_arguments))
    return;
  struct request* request = request_new(file, nullptr, nullptr);
  request_add_delay(request, LATENCY_SECONDS);
  collectives_add_arrivals(request, file->communicator);
  request_wait_or_publish(request, nullptr, MPI_STATUS_IGNORE);
}

double file_timing_reserve_device(enum access_direction direction, int64_t byte_count)
{
  double* idle_time = &timing.idle_times[ranks_get_running()->world_rank];
  double now = sim_get_clock();
  *idle_time = MAX(*idle_time, now) + LATENCY_SECONDS +
               (double)byte_count / (direction == ACCESS_READ ? READ_BYTES_PER_SECOND : WRITE_BYTES_PER_SECOND);
  return *idle_time - now;
}

void file_timing_wait_for_query(const struct file* file)
{
  if (disk_model_is_used(file))
    return;
  activities_simulate_computation();
  sim_control_sleep_for(LATENCY_SECONDS);
}
