#include "runtime/checks/handles/predefined_handles.h"

#include "common/mpi/constants.h"

#include <dlfcn.h>
#include <glib.h>

/* The symbols are resolved at run time, since the set of them depends on the SimGrid version. */
static const char* const names[HANDLE_KIND_COUNT] = {
    [KIND_GROUP] = "GROUP_EMPTY",
    [KIND_ERRHANDLER] = "ERRORS_RETURN ERRORS_ARE_FATAL",
    [KIND_OP] = "MAX MIN MAXLOC MINLOC SUM PROD LAND LOR LXOR BAND BOR BXOR REPLACE NO_OP",
    [KIND_DATATYPE] = "CHAR SHORT INT LONG LONG_LONG SIGNED_CHAR UNSIGNED_CHAR UNSIGNED_SHORT UNSIGNED UNSIGNED_LONG "
                      "UNSIGNED_LONG_LONG FLOAT DOUBLE LONG_DOUBLE WCHAR C_BOOL BYTE PACKED AINT OFFSET COUNT LB UB "
                      "INT8_T INT16_T INT32_T INT64_T UINT8_T UINT16_T UINT32_T UINT64_T "
                      "C_FLOAT_COMPLEX C_DOUBLE_COMPLEX C_LONG_DOUBLE_COMPLEX "
                      "CXX_BOOL CXX_FLOAT_COMPLEX CXX_DOUBLE_COMPLEX CXX_LONG_DOUBLE_COMPLEX "
                      "FLOAT_INT LONG_INT DOUBLE_INT SHORT_INT LONG_DOUBLE_INT 2INT 2FLOAT 2DOUBLE 2LONG "
                      "REAL REAL4 REAL8 REAL16 COMPLEX8 COMPLEX16 COMPLEX32 "
                      "INTEGER1 INTEGER2 INTEGER4 INTEGER8 INTEGER16",
};

static enum kind get_constant_kind(const void* handle)
{
  if (handle == smpi_leaks_MPI_COMM_WORLD || handle == smpi_leaks_MPI_COMM_SELF)
    return KIND_COMMUNICATOR;
  if (handle == smpi_leaks_MPI_INFO_ENV)
    return KIND_INFO;
  return handle == smpi_leaks_MPI_MESSAGE_NO_PROC ? KIND_MATCHED_MESSAGE : KIND_DATATYPE;
}

void predefined_handles_visit_all(void (*visit)(enum kind kind, uintptr_t handle))
{
#define VISIT_CONSTANT(name) visit(get_constant_kind(smpi_leaks_##name), (uintptr_t)smpi_leaks_##name);
  SMPI_LEAKS_PREDEFINED_HANDLES(VISIT_CONSTANT)
  for (enum kind kind = 0; kind < HANDLE_KIND_COUNT; kind++) {
    g_auto(GStrv) kind_names = g_strsplit(names[kind] != nullptr ? names[kind] : "", " ", -1);
    for (char** name = kind_names; *name != nullptr; name++) {
      g_autofree char* symbol = g_strconcat("smpi_MPI_", *name, nullptr);
      void* object = dlsym(RTLD_DEFAULT, symbol);
      if (object != nullptr)
        visit(kind, (uintptr_t)object);
    }
  }
  dlerror(); /* clears the error of a failed dlsym, which the program must not observe */
}
