#include "runtime/intercept/call.h"

void call_substitute_statuses(struct call* call, MPI_Status* statuses, int count)
{
  for (int i = 0; i < count; i++)
    statuses[i] = (MPI_Status){.MPI_SOURCE = MPI_ANY_SOURCE, .MPI_TAG = MPI_ANY_TAG};
  call->statuses = statuses;
  call_set_pointer(call, P_STATUS, statuses);
}
