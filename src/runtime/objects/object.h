/* The common header of the MPI objects that the module implements.
 *
 * A handle that a call returns is the address of such an object. Only the predefined handles are SMPI's addresses, and
 * each kind maps those to its own objects. An object counts the program's handles and all of its references separately:
 * without a handle it is freed for the program, and without a reference it is destroyed. The quarantine may then keep
 * its memory, so the header of a stale handle stays readable. Ranks never run concurrently, so nothing here is locked.
 */
#ifndef SMPI_LEAKS_OBJECTS_OBJECT_H
#define SMPI_LEAKS_OBJECTS_OBJECT_H

#include "common/branch_hints.h"
#include "report/model/kinds.h"

#include <glib.h>
#include <stddef.h>
#include <stdint.h>

/* Odd, so that it differs from the vtable pointer with which each object of SMPI begins. */
static constexpr uint32_t OBJECT_MAGIC = 0x4d504f01;

struct mpi_object;

struct object_class {
  enum kind kind;
  void (*destroy)(struct mpi_object* object); /* releases the members, but not the object's memory; may be nullptr */
  void (*free_memory)(struct mpi_object* object); /* nullptr if the memory is that of object_new */
};

struct mpi_object {
  uint32_t magic;
  uint32_t reference_count; /* includes `handle_count` */
  uint32_t handle_count;
  int32_t fortran_id; /* 0 until it has one; see fortran_ids.h */
  const struct object_class* object_class;
  struct object_properties* properties; /* see conformance/environment/properties.h; nullptr if it has none */
};

/* Functions of the components above this one. Each may be nullptr. */
struct object_hooks {
  void (*free_properties)(struct mpi_object* object);
  bool (*defer_free)(struct mpi_object* object); /* returns true if it will call object_free_memory itself */
  void (*release_fortran_id)(struct mpi_object* object);
  void (*append_attribute_values)(int world_rank, GArray* values); /* those of all its objects, as uintptr_t */
};

extern struct object_hooks object_hooks;

/* Returns `size` zeroed bytes that begin with a struct mpi_object, with one reference and no handle. */
void* object_new(const struct object_class* object_class, size_t size);

/* The slow path of object_unref. */
void object_destroy(struct mpi_object* object);
void object_free_memory(struct mpi_object* object);

/* Returns the object of `handle`, or nullptr if that is null, SMPI's, or of another kind. The object may be freed. */
static inline void* object_from_handle(enum kind kind, const void* handle)
{
  struct mpi_object* object = (struct mpi_object*)handle;
  return object != nullptr && object->magic == OBJECT_MAGIC && object->object_class->kind == kind ? object : nullptr;
}

/* `object` begins with a struct mpi_object, here and below. Returns `object`. */
static inline void* object_ref(void* object)
{
  ((struct mpi_object*)object)->reference_count++;
  return object;
}

/* `object` may be nullptr. */
static inline void object_unref(void* object)
{
  if (object != nullptr && --((struct mpi_object*)object)->reference_count == 0)
    object_destroy((struct mpi_object*)object);
}

/* Turns one of the caller's references into a handle for the program, which it returns. */
static inline void* object_publish_handle(void* object)
{
  ((struct mpi_object*)object)->handle_count++;
  return object;
}

/* Reverses object_publish_handle, and releases that reference. */
static inline void object_release_handle(void* object)
{
  ((struct mpi_object*)object)->handle_count--;
  object_unref(object);
}

/* Whether the program may still use `object`. A predefined object always has a handle. */
static inline bool object_has_handle(const void* object)
{
  return ((const struct mpi_object*)object)->handle_count != 0;
}

#endif
