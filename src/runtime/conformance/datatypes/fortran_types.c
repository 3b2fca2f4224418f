#include "runtime/conformance/datatypes/fortran_types.h"

#include "runtime/conformance/datatypes/arguments.h"
#include "runtime/intercept/pipeline.h"

#include <float.h>

/* A kind of gfortran. Those of one combiner are in the order in which SELECTED_REAL_KIND prefers them. */
static const struct fortran_kind {
  int combiner;
  int precision;
  int range;
  MPI_Datatype representation;
} fortran_kinds[] = {
    {MPI_COMBINER_F90_INTEGER, 0, 2, MPI_INT8_T},
    {MPI_COMBINER_F90_INTEGER, 0, 4, MPI_INT16_T},
    {MPI_COMBINER_F90_INTEGER, 0, 9, MPI_INT},
    {MPI_COMBINER_F90_INTEGER, 0, 18, MPI_INT64_T},
    {MPI_COMBINER_F90_INTEGER, 0, 38, MPI_INTEGER16},
    {MPI_COMBINER_F90_REAL, 6, 37, MPI_REAL},
    {MPI_COMBINER_F90_REAL, 15, 307, MPI_DOUBLE},
    {MPI_COMBINER_F90_REAL, LDBL_DIG, 4931, MPI_LONG_DOUBLE},
    {MPI_COMBINER_F90_REAL, 33, 4931, MPI_REAL16},
    {MPI_COMBINER_F90_COMPLEX, 6, 37, MPI_C_FLOAT_COMPLEX},
    {MPI_COMBINER_F90_COMPLEX, 15, 307, MPI_C_DOUBLE_COMPLEX},
    {MPI_COMBINER_F90_COMPLEX, LDBL_DIG, 4931, MPI_C_LONG_DOUBLE_COMPLEX},
    {MPI_COMBINER_F90_COMPLEX, 33, 4931, MPI_COMPLEX32},
};

static const struct sized_type {
  int type_class;
  MPI_Datatype handle;
} sized_types[] = {
    {MPI_TYPECLASS_INTEGER, MPI_INTEGER1},  {MPI_TYPECLASS_INTEGER, MPI_INTEGER2},
    {MPI_TYPECLASS_INTEGER, MPI_INTEGER4},  {MPI_TYPECLASS_INTEGER, MPI_INTEGER8},
    {MPI_TYPECLASS_INTEGER, MPI_INTEGER16}, {MPI_TYPECLASS_REAL, MPI_REAL4},
    {MPI_TYPECLASS_REAL, MPI_REAL8},        {MPI_TYPECLASS_REAL, MPI_REAL16},
    {MPI_TYPECLASS_COMPLEX, MPI_COMPLEX8},  {MPI_TYPECLASS_COMPLEX, MPI_COMPLEX16},
    {MPI_TYPECLASS_COMPLEX, MPI_COMPLEX32},
};

/* By combiner, precision and range, as a GBytes. All ranks share them, and like the named types they last until the
 * process exits. */
static GHashTable* parameterized_types;

static const struct fortran_kind* find_kind(int combiner, int precision, int range)
{
  for (const struct fortran_kind* kind = fortran_kinds; kind < fortran_kinds + G_N_ELEMENTS(fortran_kinds); kind++) {
    if (kind->combiner == combiner && precision <= kind->precision && range <= kind->range)
      return kind;
  }
  return nullptr;
}

static struct datatype* create_parameterized_type(const struct fortran_kind* kind, int precision, int range)
{
  struct datatype* type = datatype_clone(datatype_from_handle(kind->representation));
  type->transport_type = type->base->transport_type;
  type->name = nullptr;
  type->uniform_element = type;
  type->is_clone = false;
  bool has_precision = kind->combiner != MPI_COMBINER_F90_INTEGER;
  type->contents = type_contents_new(kind->combiner, has_precision ? 2 : 1, 0, 0);
  type->contents->integers[0] = precision;
  type->contents->integers[has_precision ? 1 : 0] = range;
  return object_publish_handle(type);
}

static int get_parameterized_type(int combiner, int precision, int range, MPI_Datatype* new_type)
{
  if (precision == MPI_UNDEFINED && range == MPI_UNDEFINED)
    return errors_describe_error(MPI_ERR_ARG, "neither p nor r has a value other than MPI_UNDEFINED");
  const struct fortran_kind* kind = find_kind(combiner, precision, range);
  if (kind == nullptr && combiner == MPI_COMBINER_F90_INTEGER)
    return errors_describe_error(MPI_ERR_ARG, "r is %d, which no integer kind supports", range);
  if (kind == nullptr)
    return errors_describe_error(MPI_ERR_ARG, "p is %d and r is %d, which no real kind supports", precision, range);
  if (parameterized_types == nullptr)
    parameterized_types = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, nullptr);
  int parameters[] = {combiner, precision, range};
  g_autoptr(GBytes) key = g_bytes_new(parameters, sizeof parameters);
  struct datatype* type = g_hash_table_lookup(parameterized_types, key);
  if (type == nullptr) {
    type = create_parameterized_type(kind, precision, range);
    g_hash_table_insert(parameterized_types, g_bytes_ref(key), type);
  }
  *new_type = type->handle;
  return MPI_SUCCESS;
}

static int create_integer(int range, MPI_Datatype* new_type)
{
  return get_parameterized_type(MPI_COMBINER_F90_INTEGER, MPI_UNDEFINED, range, new_type);
}

static int create_real(int precision, int range, MPI_Datatype* new_type)
{
  return get_parameterized_type(MPI_COMBINER_F90_REAL, precision, range, new_type);
}

static int create_complex(int precision, int range, MPI_Datatype* new_type)
{
  return get_parameterized_type(MPI_COMBINER_F90_COMPLEX, precision, range, new_type);
}

static int match_size(int type_class, int size, MPI_Datatype* result)
{
  for (size_t i = 0; i < G_N_ELEMENTS(sized_types); i++) {
    if (sized_types[i].type_class == type_class && datatype_from_handle(sized_types[i].handle)->size == size) {
      *result = sized_types[i].handle;
      return MPI_SUCCESS;
    }
  }
  return errors_describe_error(MPI_ERR_ARG, "no datatype has typeclass %d and size %d", type_class, size);
}

void fortran_types_install_calls(void)
{
  PIPELINE_IMPLEMENT(Type_create_f90_integer, create_integer);
  PIPELINE_IMPLEMENT(Type_create_f90_real, create_real);
  PIPELINE_IMPLEMENT(Type_create_f90_complex, create_complex);
  PIPELINE_IMPLEMENT(Type_match_size, match_size);
}
