/* The procedures of the Fortran interfaces that are no rows of the call table. */
#include "runtime/state/bytes/array_descriptor.h"

#include <dlfcn.h>
#include <smpi/smpi.h>

/* Defines the exported symbols that follow `function` as its aliases. */
#define EXPORT(function, ...) [[gnu::alias(#function), gnu::visibility("default")]] typeof(function) __VA_ARGS__

/* The predefined callbacks. Their first parameters are the handle, the keyval and the extra state or value. */
/* NOLINTBEGIN(readability-named-parameter) */

static void copy_attribute(void*, void*, void*, const MPI_Aint* value, MPI_Aint* copy, MPI_Fint* flag, MPI_Fint* error)
{
  *copy = *value;
  *flag = 1;
  *error = MPI_SUCCESS;
}
EXPORT(copy_attribute, mpi_comm_dup_fn_, mpi_type_dup_fn_, mpi_win_dup_fn_);

static void copy_narrow_attribute(void*, void*, void*, const MPI_Fint* value, MPI_Fint* copy, MPI_Fint* flag,
                                  MPI_Fint* error)
{
  *copy = *value;
  *flag = 1;
  *error = MPI_SUCCESS;
}
EXPORT(copy_narrow_attribute, mpi_dup_fn_);

static void skip_copy(void*, void*, void*, void*, void*, MPI_Fint* flag, MPI_Fint* error)
{
  *flag = 0;
  *error = MPI_SUCCESS;
}
EXPORT(skip_copy, mpi_null_copy_fn_, mpi_comm_null_copy_fn_, mpi_type_null_copy_fn_, mpi_win_null_copy_fn_);

static void skip_deletion(void*, void*, void*, void*, MPI_Fint* error)
{
  *error = MPI_SUCCESS;
}
EXPORT(skip_deletion, mpi_null_delete_fn_, mpi_comm_null_delete_fn_, mpi_type_null_delete_fn_, mpi_win_null_delete_fn_);
/* NOLINTEND(readability-named-parameter) */

/* The call itself makes the compiler store and reload the argument of MPI_F_sync_reg. */
static void return_immediately(void) {}
EXPORT(return_immediately, smpi_leaks_sync_registers_, mpi_f_sync_reg_, pmpi_f_sync_reg_, mpi_conversion_fn_null_);

/* The functions. SimGrid defines mpi_wtime_ and mpi_wtick_. */

static double read_clock(void)
{
  static typeof(&PMPI_Wtime) rebound_function; /* the scheduler's, unlike the module's own PMPI_Wtime */
  if (rebound_function == nullptr)
    rebound_function = (typeof(&PMPI_Wtime))(uintptr_t)dlsym(RTLD_DEFAULT, "PMPI_Wtime");
  return rebound_function();
}
EXPORT(read_clock, pmpi_wtime_);

static double get_clock_resolution(void)
{
  return PMPI_Wtick();
}
EXPORT(get_clock_resolution, pmpi_wtick_);

static MPI_Aint add_addresses(const MPI_Aint* base, const MPI_Aint* displacement)
{
  return *base + *displacement;
}
EXPORT(add_addresses, mpi_aint_add_, pmpi_aint_add_);

static MPI_Aint subtract_addresses(const MPI_Aint* left, const MPI_Aint* right)
{
  return *left - *right;
}
EXPORT(subtract_addresses, mpi_aint_diff_, pmpi_aint_diff_);

/* MPI_Sizeof. `error` is optional. */
static void get_element_size(const struct array_descriptor* array, MPI_Fint* size, MPI_Fint* error)
{
  *size = (MPI_Fint)array->element_size;
  if (error != nullptr)
    *error = MPI_SUCCESS;
}
EXPORT(get_element_size, smpi_leaks_get_element_size_);

/* The operators == and /= of the handle types. Fortran needs a name for each type. */

#define LIST_OPERATORS(prefix)                                                                                         \
  prefix##comm_, prefix##group_, prefix##datatype_, prefix##op_, prefix##request_, prefix##win_, prefix##file_,        \
      prefix##info_, prefix##errhandler_, prefix##message_

static MPI_Fint is_equal(const MPI_Fint* left, const MPI_Fint* right)
{
  return *left == *right;
}
EXPORT(is_equal, LIST_OPERATORS(smpi_leaks_is_equal_));

static MPI_Fint is_unequal(const MPI_Fint* left, const MPI_Fint* right)
{
  return *left != *right;
}
EXPORT(is_unequal, LIST_OPERATORS(smpi_leaks_is_unequal_));
