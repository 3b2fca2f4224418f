#include "runtime/simgrid/sim_collectives.h"

#include "runtime/simgrid/hidden_classes.hpp"

extern "C" {
#include "runtime/simgrid/log.h"
}

#include <stdexcept>
#include <string>
#include <utility>

// SimGrid exports these functions, but installs no header for them.
bool TRACE_smpi_is_enabled();

namespace simgrid::smpi::utils
{
int check_collectives_ordering(MPI_Comm comm, const std::string& call);
}

bool sim_collectives_is_traced()
{
  return TRACE_smpi_is_enabled();
}

// `run` is C, which link-time optimization would assume not to throw.
[[gnu::noipa]] bool sim_collectives_try_algorithm(void (*run)(void* context), void* context)
{
  static bool is_logged = false;
  try {
    run(context);
    return true;
  } catch (const std::invalid_argument& rejection) {
    if (!std::exchange(is_logged, true))
      log_print_message(
          std::string("Using a linear algorithm where SMPI's is not applicable: ").append(rejection.what()).c_str());
    return false;
  }
}

void sim_collectives_visit_transfers(MPI_Request request, void (*visit)(void* context, MPI_Request transfer),
                                     void* context)
{
  for (MPI_Request transfer : request->get_nbc_requests())
    visit(context, transfer);
}

bool sim_collectives_check_order(MPI_Comm comm, const char* description)
{
  return simgrid::smpi::utils::check_collectives_ordering(comm, description) == MPI_SUCCESS;
}
