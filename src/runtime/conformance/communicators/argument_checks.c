#include "runtime/conformance/communicators/argument_checks.h"

#include "runtime/objects/topology.h"

int require_intracommunicator(const struct communicator* communicator, const char* parameter)
{
  return communicator->is_inter ? errors_describe_error(MPI_ERR_COMM, "%s is an intercommunicator", parameter)
                                : MPI_SUCCESS;
}

int require_intercommunicator(const struct communicator* communicator, const char* parameter)
{
  return communicator->is_inter ? MPI_SUCCESS
                                : errors_describe_error(MPI_ERR_COMM, "%s is not an intercommunicator", parameter);
}

int require_topology(MPI_Comm comm, int kind, const struct topology** topology)
{
  static const char* const names[] = {
      [MPI_CART] = "Cartesian", [MPI_GRAPH] = "graph", [MPI_DIST_GRAPH] = "distributed graph"};
  *topology = communicator_from_handle(comm)->topology;
  if (*topology != nullptr && (*topology)->kind == kind)
    return MPI_SUCCESS;
  return errors_describe_error(MPI_ERR_TOPOLOGY, "comm has no %s topology", names[kind]);
}

int require_non_negative(int value, const char* parameter, int error_class)
{
  return value >= 0 ? MPI_SUCCESS : errors_describe_error(error_class, "%s is %d, which is negative", parameter, value);
}

int require_array(const void* array, int64_t length, const char* parameter)
{
  if (array != nullptr || length <= 0)
    return MPI_SUCCESS;
  return errors_describe_error(MPI_ERR_ARG, "%s is a null pointer, but its length is %" G_GINT64_FORMAT, parameter,
                               length);
}

int require_rank(int rank, int size, const char* parameter)
{
  if (rank >= 0 && rank < size)
    return MPI_SUCCESS;
  return errors_describe_error(MPI_ERR_RANK, "%s is %d, but there are %d ranks", parameter, rank, size);
}

int require_ranks(const int* array, int length, int size, const char* parameter)
{
  RETURN_IF_ERROR(require_array(array, length, parameter));
  for (int i = 0; i < length; i++) {
    if (array[i] < 0 || array[i] >= size)
      return errors_describe_error(MPI_ERR_RANK, "%s[%d] is %d, but there are %d ranks", parameter, i, array[i], size);
  }
  return MPI_SUCCESS;
}

int copy_output_array(const int* values, int length, int* array, const char* parameter)
{
  RETURN_IF_ERROR(require_array(array, length, parameter));
  for (int i = 0; i < length; i++)
    array[i] = values[i];
  return MPI_SUCCESS;
}
