/* The declarations of MPI 3.1's tool information interface, which SMPI lacks. A program that refers to it builds and
 * runs until it makes such a call, which is then reported as unsupported. This file is also installed, and is C89. */
#ifndef SMPI_LEAKS_MPI_TOOL_INTERFACE_H
#define SMPI_LEAKS_MPI_TOOL_INTERFACE_H

#include <smpi/smpi.h>

typedef struct smpi_leaks_tool_enum* MPI_T_enum;
typedef struct smpi_leaks_tool_cvar* MPI_T_cvar_handle;
typedef struct smpi_leaks_tool_pvar* MPI_T_pvar_handle;
typedef struct smpi_leaks_tool_session* MPI_T_pvar_session;

#define MPI_T_ENUM_NULL ((MPI_T_enum)0)
#define MPI_T_CVAR_HANDLE_NULL ((MPI_T_cvar_handle)0)
#define MPI_T_PVAR_HANDLE_NULL ((MPI_T_pvar_handle)0)
#define MPI_T_PVAR_SESSION_NULL ((MPI_T_pvar_session)0)
#define MPI_T_PVAR_ALL_HANDLES ((MPI_T_pvar_handle)1)

/* No call returns these, so they may follow MPI_ERR_LASTCODE. */
#define MPI_T_ERR_INVALID (-1)
#define MPI_T_ERR_INVALID_NAME (-2)

enum {
  MPI_T_VERBOSITY_USER_BASIC,
  MPI_T_VERBOSITY_USER_DETAIL,
  MPI_T_VERBOSITY_USER_ALL,
  MPI_T_VERBOSITY_TUNER_BASIC,
  MPI_T_VERBOSITY_TUNER_DETAIL,
  MPI_T_VERBOSITY_TUNER_ALL,
  MPI_T_VERBOSITY_MPIDEV_BASIC,
  MPI_T_VERBOSITY_MPIDEV_DETAIL,
  MPI_T_VERBOSITY_MPIDEV_ALL
};

enum {
  MPI_T_BIND_NO_OBJECT,
  MPI_T_BIND_MPI_COMM,
  MPI_T_BIND_MPI_DATATYPE,
  MPI_T_BIND_MPI_ERRHANDLER,
  MPI_T_BIND_MPI_FILE,
  MPI_T_BIND_MPI_GROUP,
  MPI_T_BIND_MPI_OP,
  MPI_T_BIND_MPI_REQUEST,
  MPI_T_BIND_MPI_WIN,
  MPI_T_BIND_MPI_MESSAGE,
  MPI_T_BIND_MPI_INFO
};

enum {
  MPI_T_SCOPE_CONSTANT,
  MPI_T_SCOPE_READONLY,
  MPI_T_SCOPE_LOCAL,
  MPI_T_SCOPE_GROUP,
  MPI_T_SCOPE_GROUP_EQ,
  MPI_T_SCOPE_ALL,
  MPI_T_SCOPE_ALL_EQ
};

enum {
  MPI_T_PVAR_CLASS_STATE,
  MPI_T_PVAR_CLASS_LEVEL,
  MPI_T_PVAR_CLASS_SIZE,
  MPI_T_PVAR_CLASS_PERCENTAGE,
  MPI_T_PVAR_CLASS_HIGHWATERMARK,
  MPI_T_PVAR_CLASS_LOWWATERMARK,
  MPI_T_PVAR_CLASS_COUNTER,
  MPI_T_PVAR_CLASS_AGGREGATE,
  MPI_T_PVAR_CLASS_TIMER,
  MPI_T_PVAR_CLASS_GENERIC
};

/* FUNCTION(name without MPI_, parameters) */
/* clang-format off */
#define SMPI_LEAKS_TOOL_FUNCTIONS(FUNCTION)                                                                            \
  FUNCTION(T_init_thread, (int, int*))                                                                                 \
  FUNCTION(T_finalize, (void))                                                                                         \
  FUNCTION(T_enum_get_info, (MPI_T_enum, int*, char*, int*))                                                           \
  FUNCTION(T_enum_get_item, (MPI_T_enum, int, int*, char*, int*))                                                      \
  FUNCTION(T_cvar_get_num, (int*))                                                                                     \
  FUNCTION(T_cvar_get_info, (int, char*, int*, int*, MPI_Datatype*, MPI_T_enum*, char*, int*, int*, int*))             \
  FUNCTION(T_cvar_get_index, (const char*, int*))                                                                      \
  FUNCTION(T_cvar_handle_alloc, (int, void*, MPI_T_cvar_handle*, int*))                                                \
  FUNCTION(T_cvar_handle_free, (MPI_T_cvar_handle*))                                                                   \
  FUNCTION(T_cvar_read, (MPI_T_cvar_handle, void*))                                                                    \
  FUNCTION(T_cvar_write, (MPI_T_cvar_handle, const void*))                                                             \
  FUNCTION(T_pvar_get_num, (int*))                                                                                     \
  FUNCTION(T_pvar_get_info,                                                                                            \
           (int, char*, int*, int*, int*, MPI_Datatype*, MPI_T_enum*, char*, int*, int*, int*, int*, int*))            \
  FUNCTION(T_pvar_get_index, (const char*, int, int*))                                                                 \
  FUNCTION(T_pvar_session_create, (MPI_T_pvar_session*))                                                               \
  FUNCTION(T_pvar_session_free, (MPI_T_pvar_session*))                                                                 \
  FUNCTION(T_pvar_handle_alloc, (MPI_T_pvar_session, int, void*, MPI_T_pvar_handle*, int*))                            \
  FUNCTION(T_pvar_handle_free, (MPI_T_pvar_session, MPI_T_pvar_handle*))                                               \
  FUNCTION(T_pvar_start, (MPI_T_pvar_session, MPI_T_pvar_handle))                                                      \
  FUNCTION(T_pvar_stop, (MPI_T_pvar_session, MPI_T_pvar_handle))                                                       \
  FUNCTION(T_pvar_read, (MPI_T_pvar_session, MPI_T_pvar_handle, void*))                                                \
  FUNCTION(T_pvar_write, (MPI_T_pvar_session, MPI_T_pvar_handle, const void*))                                         \
  FUNCTION(T_pvar_reset, (MPI_T_pvar_session, MPI_T_pvar_handle))                                                      \
  FUNCTION(T_pvar_readreset, (MPI_T_pvar_session, MPI_T_pvar_handle, void*))                                           \
  FUNCTION(T_category_get_num, (int*))                                                                                 \
  FUNCTION(T_category_get_info, (int, char*, int*, char*, int*, int*, int*, int*))                                     \
  FUNCTION(T_category_get_index, (const char*, int*))                                                                  \
  FUNCTION(T_category_get_cvars, (int, int, int[]))                                                                    \
  FUNCTION(T_category_get_pvars, (int, int, int[]))                                                                    \
  FUNCTION(T_category_get_categories, (int, int, int[]))                                                               \
  FUNCTION(T_category_changed, (int*))
/* clang-format on */

#endif
