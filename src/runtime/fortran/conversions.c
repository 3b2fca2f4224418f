/* The calls that convert handles and statuses between C and Fortran. A status has the same layout in all bindings. */
#include "runtime/conformance/environment/errors.h"
#include "runtime/fortran/fortran.h"
#include "runtime/fortran/sentinels.h"
#include "runtime/intercept/pipeline.h"
#include "runtime/objects/fortran_ids.h"

#include <string.h>

static_assert(sizeof(MPI_Status) == MPI_STATUS_SIZE * sizeof(MPI_Fint));

#define HANDLE_KINDS(X)                                                                                                \
  X(Comm, KIND_COMMUNICATOR)                                                                                           \
  X(Group, KIND_GROUP)                                                                                                 \
  X(Type, KIND_DATATYPE)                                                                                               \
  X(Op, KIND_OP)                                                                                                       \
  X(Request, KIND_REQUEST)                                                                                             \
  X(Win, KIND_WINDOW)                                                                                                  \
  X(File, KIND_FILE)                                                                                                   \
  X(Info, KIND_INFO)                                                                                                   \
  X(Errhandler, KIND_ERRHANDLER)                                                                                       \
  X(Message, KIND_MATCHED_MESSAGE)

#define DEFINE_CONVERSIONS(name, kind)                                                                                 \
  static MPI_Fint get_id_of_##name(const void* handle)                                                                 \
  {                                                                                                                    \
    return fortran_ids_get_id(kind, handle);                                                                           \
  }                                                                                                                    \
  static void* get_handle_of_##name(MPI_Fint id)                                                                       \
  {                                                                                                                    \
    return fortran_ids_get_handle(kind, id);                                                                           \
  }
HANDLE_KINDS(DEFINE_CONVERSIONS)

static int copy_status(const void* source, void* destination)
{
  if (sentinels_convert_status(source) == MPI_STATUS_IGNORE ||
      sentinels_convert_status(destination) == MPI_STATUS_IGNORE)
    return errors_describe_error(MPI_ERR_ARG, "a status to convert is MPI_STATUS_IGNORE or MPI_STATUSES_IGNORE");
  memmove(destination, source, sizeof(MPI_Status));
  return MPI_SUCCESS;
}

void fortran_install_conversions(void)
{
#define INSTALL_CONVERSIONS(name, kind)                                                                                \
  pipeline_set_implementation(CALL_##name##_c2f, (function)get_id_of_##name);                                          \
  pipeline_set_implementation(CALL_##name##_f2c, (function)get_handle_of_##name);
  HANDLE_KINDS(INSTALL_CONVERSIONS)

  static const enum call_id status_calls[] = {CALL_Status_c2f,   CALL_Status_f2c,   CALL_Status_c2f08,
                                              CALL_Status_f082c, CALL_Status_f2f08, CALL_Status_f082f};
  for (size_t i = 0; i < G_N_ELEMENTS(status_calls); i++)
    pipeline_set_implementation(status_calls[i], (function)copy_status);
}
