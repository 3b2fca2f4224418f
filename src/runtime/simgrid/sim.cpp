#include "runtime/simgrid/sim.h"

#include <simgrid/host.h>
#include <smpi/smpi.h>
#include <utility>
#include <vector>
#include <xbt/config.hpp>

double sim_get_host_speed()
{
  return sg_host_get_speed(sg_host_self());
}

const char* sim_get_host_name()
{
  return sg_host_get_name(sg_host_self());
}

const char* sim_get_string_option(const char* name)
{
  return simgrid::config::get_value<std::string>(name).c_str();
}

bool sim_is_folded_memory(const void* address)
{
  std::vector<std::pair<size_t, size_t>> private_blocks;
  size_t offset = 0;
  return smpi_is_shared(address, private_blocks, &offset) != 0;
}
