/* Part of mpi.h. Includes smpi.h, replaces its prototypes that lack const, and adds those that are missing. */
#ifndef SMPI_LEAKS_PROTOTYPES_H
#define SMPI_LEAKS_PROTOTYPES_H
#pragma GCC system_header

/* smpi.h derives each PMPI_ name from the expansion of the MPI_ name, so this renames both. */
#define MPI_Add_error_string smpi_leaks_replaced_Add_error_string
#define MPI_Comm_spawn_multiple smpi_leaks_replaced_Comm_spawn_multiple
#define MPI_Compare_and_swap smpi_leaks_replaced_Compare_and_swap
#define MPI_Get_elements smpi_leaks_replaced_Get_elements
#define MPI_Get_elements_x smpi_leaks_replaced_Get_elements_x
#define MPI_Lookup_name smpi_leaks_replaced_Lookup_name
#define MPI_Pack_external smpi_leaks_replaced_Pack_external
#define MPI_Pack_external_size smpi_leaks_replaced_Pack_external_size
#define MPI_Publish_name smpi_leaks_replaced_Publish_name
#define MPI_Register_datarep smpi_leaks_replaced_Register_datarep
#define MPI_Status_c2f smpi_leaks_replaced_Status_c2f
#define MPI_Status_f2c smpi_leaks_replaced_Status_f2c
#define MPI_Type_create_darray smpi_leaks_replaced_Type_create_darray
#define MPI_Unpack_external smpi_leaks_replaced_Unpack_external
#define MPI_Unpublish_name smpi_leaks_replaced_Unpublish_name

#include <smpi/smpi.h>

#undef MPI_Add_error_string
#undef MPI_Comm_spawn_multiple
#undef MPI_Compare_and_swap
#undef MPI_Get_elements
#undef MPI_Get_elements_x
#undef MPI_Lookup_name
#undef MPI_Pack_external
#undef MPI_Pack_external_size
#undef MPI_Publish_name
#undef MPI_Register_datarep
#undef MPI_Status_c2f
#undef MPI_Status_f2c
#undef MPI_Type_create_darray
#undef MPI_Unpack_external
#undef MPI_Unpublish_name

#include "tool_interface.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef MPI_Status MPI_F08_status;

#define SMPI_LEAKS_DECLARE_FUNCTION(name, parameters) XBT_PUBLIC int MPI_##name parameters, PMPI_##name parameters;
SMPI_LEAKS_DECLARE_FUNCTION(Add_error_string, (int errorcode, const char* string))
SMPI_LEAKS_DECLARE_FUNCTION(Comm_spawn_multiple,
                            (int count, char* array_of_commands[], char** array_of_argv[],
                             const int array_of_maxprocs[], const MPI_Info array_of_info[], int root, MPI_Comm comm,
                             MPI_Comm* intercomm, int array_of_errcodes[]))
SMPI_LEAKS_DECLARE_FUNCTION(Compare_and_swap,
                            (const void* origin_addr, const void* compare_addr, void* result_addr,
                             MPI_Datatype datatype, int target_rank, MPI_Aint target_disp, MPI_Win win))
SMPI_LEAKS_DECLARE_FUNCTION(Get_elements, (const MPI_Status* status, MPI_Datatype datatype, int* count))
SMPI_LEAKS_DECLARE_FUNCTION(Get_elements_x, (const MPI_Status* status, MPI_Datatype datatype, MPI_Count* count))
SMPI_LEAKS_DECLARE_FUNCTION(Lookup_name, (const char* service_name, MPI_Info info, char* port_name))
SMPI_LEAKS_DECLARE_FUNCTION(Pack_external, (const char datarep[], const void* inbuf, int incount, MPI_Datatype datatype,
                                            void* outbuf, MPI_Aint outsize, MPI_Aint* position))
SMPI_LEAKS_DECLARE_FUNCTION(Pack_external_size,
                            (const char datarep[], int incount, MPI_Datatype datatype, MPI_Aint* size))
SMPI_LEAKS_DECLARE_FUNCTION(Publish_name, (const char* service_name, MPI_Info info, const char* port_name))
SMPI_LEAKS_DECLARE_FUNCTION(Register_datarep, (const char* datarep, MPI_Datarep_conversion_function* read_conversion_fn,
                                               MPI_Datarep_conversion_function* write_conversion_fn,
                                               MPI_Datarep_extent_function* dtype_file_extent_fn, void* extra_state))
SMPI_LEAKS_DECLARE_FUNCTION(Status_c2f, (const MPI_Status* c_status, MPI_Fint* f_status))
SMPI_LEAKS_DECLARE_FUNCTION(Status_f2c, (const MPI_Fint* f_status, MPI_Status* c_status))
SMPI_LEAKS_DECLARE_FUNCTION(Type_create_darray,
                            (int size, int rank, int ndims, const int array_of_gsizes[], const int array_of_distribs[],
                             const int array_of_dargs[], const int array_of_psizes[], int order, MPI_Datatype oldtype,
                             MPI_Datatype* newtype))
SMPI_LEAKS_DECLARE_FUNCTION(Unpack_external, (const char datarep[], const void* inbuf, MPI_Aint insize,
                                              MPI_Aint* position, void* outbuf, int outcount, MPI_Datatype datatype))
SMPI_LEAKS_DECLARE_FUNCTION(Unpublish_name, (const char* service_name, MPI_Info info, const char* port_name))
SMPI_LEAKS_DECLARE_FUNCTION(Status_c2f08, (const MPI_Status* c_status, MPI_F08_status* f08_status))
SMPI_LEAKS_DECLARE_FUNCTION(Status_f082c, (const MPI_F08_status* f08_status, MPI_Status* c_status))
SMPI_LEAKS_DECLARE_FUNCTION(Status_f2f08, (const MPI_Fint* f_status, MPI_F08_status* f08_status))
SMPI_LEAKS_DECLARE_FUNCTION(Status_f082f, (const MPI_F08_status* f08_status, MPI_Fint* f_status))
SMPI_LEAKS_TOOL_FUNCTIONS(SMPI_LEAKS_DECLARE_FUNCTION)
#undef SMPI_LEAKS_DECLARE_FUNCTION

#ifdef __cplusplus
}
#endif

#endif
