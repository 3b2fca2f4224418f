#include "runtime/objects/fortran_ids.h"

#include "common/mpi/constants.h"

#include <glib.h>

/* SimGrid defines these, but smpi.h misspells their declarations. */
extern SMPI_Datatype smpi_MPI_CXX_FLOAT_COMPLEX, smpi_MPI_CXX_DOUBLE_COMPLEX, smpi_MPI_CXX_LONG_DOUBLE_COMPLEX;

enum : MPI_Fint {
#define HANDLE(kind, name, value) FORTRAN_ID_##name,
#include "common/mpi/fortran_handles.def"
#undef HANDLE
  PREDEFINED_ID_COUNT
};

static const struct predefined_handle {
  enum kind kind;
  void* handle;
} predefined_handles[PREDEFINED_ID_COUNT] = {
#define HANDLE(kind, name, value) {KIND_##kind, value},
#include "common/mpi/fortran_handles.def"
#undef HANDLE
};

static const void* const invalid_handle[8];

static struct fortran_ids {
  struct mpi_object** objects; /* by index; nullptr if the index is unused */
  uint32_t* unused_indices;
  uint32_t count;
  uint32_t unused_count;
  uint32_t capacity; /* of both arrays */
} ids;

static uint32_t get_index(MPI_Fint id)
{
  return (uint32_t)id - (uint32_t)FORTRAN_ID_FIRST_OBJECT;
}

static void release_id(struct mpi_object* object)
{
  uint32_t index = get_index(object->fortran_id);
  ids.objects[index] = nullptr;
  ids.unused_indices[ids.unused_count++] = index;
  object->fortran_id = 0;
}

static void assign_id(struct mpi_object* object)
{
  if (UNLIKELY(ids.count == ids.capacity)) {
    object_hooks.release_fortran_id = release_id;
    ids.capacity = MAX(2 * ids.capacity, 256);
    ids.objects = g_renew(struct mpi_object*, ids.objects, ids.capacity);
    ids.unused_indices = g_renew(uint32_t, ids.unused_indices, ids.capacity);
  }
  uint32_t index = ids.unused_count != 0 ? ids.unused_indices[--ids.unused_count] : ids.count++;
  ids.objects[index] = object;
  object->fortran_id = FORTRAN_ID_FIRST_OBJECT + (MPI_Fint)index;
}

uint32_t fortran_ids_get_count(void)
{
  return ids.count;
}

struct mpi_object* fortran_ids_find_object(MPI_Fint id)
{
  return get_index(id) < ids.count ? ids.objects[get_index(id)] : nullptr;
}

[[gnu::noinline]] static MPI_Fint get_predefined_id(enum kind kind, const void* handle)
{
  for (MPI_Fint id = 0; id < PREDEFINED_ID_COUNT; id++) {
    if (predefined_handles[id].handle == handle && predefined_handles[id].kind == kind)
      return id;
  }
  if (kind == KIND_DATATYPE && handle == MPI_DATATYPE_NULL)
    return fortran_ids_get_null_id(kind);
  if (kind == KIND_GROUP && handle == MPI_GROUP_EMPTY)
    return FORTRAN_ID_GROUP_EMPTY;
  return kind == KIND_COMMUNICATOR && handle == smpi_leaks_MPI_COMM_SELF ? FORTRAN_ID_COMM_SELF : FORTRAN_ID_INVALID;
}

MPI_Fint fortran_ids_get_id(enum kind kind, const void* handle)
{
  if (handle == nullptr)
    return fortran_ids_get_null_id(kind);
  struct mpi_object* object = object_from_handle(kind, handle);
  if (object == nullptr)
    return get_predefined_id(kind, handle);
  if (object->fortran_id == 0)
    assign_id(object);
  return object->fortran_id;
}

void* fortran_ids_get_handle(enum kind kind, MPI_Fint id)
{
  if ((uint32_t)id < PREDEFINED_ID_COUNT && predefined_handles[id].kind == kind)
    return predefined_handles[id].handle;
  struct mpi_object* object = fortran_ids_find_object(id);
  if (object != nullptr && object->object_class->kind == kind)
    return object;
  if (id == fortran_ids_get_null_id(kind))
    return kind == KIND_DATATYPE ? MPI_DATATYPE_NULL : nullptr;
  if (kind == KIND_COMMUNICATOR && id == FORTRAN_ID_COMM_SELF)
    return (void*)smpi_leaks_MPI_COMM_SELF;
  if (kind == KIND_GROUP && id == FORTRAN_ID_GROUP_EMPTY)
    return MPI_GROUP_EMPTY;
  return (void*)invalid_handle;
}
