#include "runtime/conformance/datatypes/constructors.h"

#include "runtime/conformance/datatypes/arguments.h"
#include "runtime/conformance/datatypes/type_maps.h"
#include "runtime/conformance/environment/properties.h"
#include "runtime/intercept/pipeline.h"

#include <string.h>

struct type_contents* constructors_create_contents(int combiner, int64_t integer_count, int64_t address_count,
                                                   MPI_Datatype old_type)
{
  struct type_contents* contents = type_contents_new(combiner, integer_count, address_count, 1);
  contents->types[0] = object_ref(datatype_from_handle(old_type));
  return contents;
}

int constructors_publish_type(struct type_contents* contents, MPI_Datatype* new_type)
{
  struct datatype* type = type_maps_create_type(contents);
  if (type == nullptr)
    return errors_describe_error(MPI_ERR_ARG, "the size or a bound of newtype exceeds the range of MPI_Aint");
  *new_type = object_publish_handle(type);
  return MPI_SUCCESS;
}

static int check_block_length(int length)
{
  return length >= 0 ? MPI_SUCCESS : errors_describe_error(MPI_ERR_ARG, "blocklength is %d, which is negative", length);
}

static int create_contiguous(int count, MPI_Datatype old_type, MPI_Datatype* new_type)
{
  struct type_contents* contents = constructors_create_contents(MPI_COMBINER_CONTIGUOUS, 1, 0, old_type);
  contents->integers[0] = count;
  return constructors_publish_type(contents, new_type);
}

static int create_vector(int count, int length, int stride, MPI_Datatype old_type, MPI_Datatype* new_type)
{
  RETURN_IF_ERROR(check_block_length(length));
  struct type_contents* contents = constructors_create_contents(MPI_COMBINER_VECTOR, 3, 0, old_type);
  contents->integers[0] = count;
  contents->integers[1] = length;
  contents->integers[2] = stride;
  return constructors_publish_type(contents, new_type);
}

static int create_hvector(int count, int length, MPI_Aint stride, MPI_Datatype old_type, MPI_Datatype* new_type)
{
  RETURN_IF_ERROR(check_block_length(length));
  struct type_contents* contents = constructors_create_contents(MPI_COMBINER_HVECTOR, 2, 1, old_type);
  contents->integers[0] = count;
  contents->integers[1] = length;
  contents->addresses[0] = stride;
  return constructors_publish_type(contents, new_type);
}

/* The arguments of an indexed or struct type. */
struct list_arguments {
  int combiner;
  int count;
  const int* lengths;
  int length_count; /* 1 if all blocks have the same length */
  const void* displacements;
  const MPI_Datatype* types;
};

static int check_list(struct list_arguments list)
{
  for (int i = 0; i < list.length_count; i++) {
    if (list.lengths[i] < 0)
      return errors_describe_error(MPI_ERR_ARG, "array_of_blocklengths[%d] is %d, which is negative", i,
                                   list.lengths[i]);
  }
  return MPI_SUCCESS;
}

static int create_listed(struct list_arguments list, MPI_Datatype* new_type)
{
  RETURN_IF_ERROR(check_list(list));
  bool in_elements = list.combiner == MPI_COMBINER_INDEXED || list.combiner == MPI_COMBINER_INDEXED_BLOCK;
  struct type_contents* contents =
      type_contents_new(list.combiner, (int64_t)1 + list.length_count + (in_elements ? list.count : 0),
                        in_elements ? 0 : list.count, list.combiner == MPI_COMBINER_STRUCT ? list.count : 1);
  contents->integers[0] = list.count;
  if (list.length_count != 0)
    memcpy(contents->integers + 1, list.lengths, (size_t)list.length_count * sizeof(int));
  if (list.count != 0 && in_elements)
    memcpy(contents->integers + 1 + list.length_count, list.displacements, (size_t)list.count * sizeof(int));
  else if (list.count != 0)
    memcpy(contents->addresses, list.displacements, (size_t)list.count * sizeof(MPI_Aint));
  for (int64_t i = 0; i < contents->type_count; i++)
    contents->types[i] = object_ref(datatype_from_handle(list.types[i]));
  return constructors_publish_type(contents, new_type);
}

static int create_indexed(int count, const int* lengths, const int* displacements, MPI_Datatype old_type,
                          MPI_Datatype* new_type)
{
  return create_listed((struct list_arguments){MPI_COMBINER_INDEXED, count, lengths, count, displacements, &old_type},
                       new_type);
}

static int create_hindexed(int count, const int* lengths, const MPI_Aint* displacements, MPI_Datatype old_type,
                           MPI_Datatype* new_type)
{
  return create_listed((struct list_arguments){MPI_COMBINER_HINDEXED, count, lengths, count, displacements, &old_type},
                       new_type);
}

static int create_indexed_block(int count, int length, const int* displacements, MPI_Datatype old_type,
                                MPI_Datatype* new_type)
{
  RETURN_IF_ERROR(check_block_length(length));
  return create_listed((struct list_arguments){MPI_COMBINER_INDEXED_BLOCK, count, &length, 1, displacements, &old_type},
                       new_type);
}

static int create_hindexed_block(int count, int length, const MPI_Aint* displacements, MPI_Datatype old_type,
                                 MPI_Datatype* new_type)
{
  RETURN_IF_ERROR(check_block_length(length));
  return create_listed(
      (struct list_arguments){MPI_COMBINER_HINDEXED_BLOCK, count, &length, 1, displacements, &old_type}, new_type);
}

static int create_struct(int count, const int* lengths, const MPI_Aint* displacements, const MPI_Datatype* types,
                         MPI_Datatype* new_type)
{
  return create_listed((struct list_arguments){MPI_COMBINER_STRUCT, count, lengths, count, displacements, types},
                       new_type);
}

static int create_resized(MPI_Datatype old_type, MPI_Aint lower_bound, MPI_Aint extent, MPI_Datatype* new_type)
{
  struct type_contents* contents = constructors_create_contents(MPI_COMBINER_RESIZED, 0, 2, old_type);
  contents->addresses[0] = lower_bound;
  contents->addresses[1] = extent;
  return constructors_publish_type(contents, new_type);
}

static int duplicate_type(MPI_Datatype old_type, MPI_Datatype* new_type)
{
  RETURN_IF_ERROR(constructors_publish_type(constructors_create_contents(MPI_COMBINER_DUP, 0, 0, old_type), new_type));
  struct datatype* original = datatype_from_handle(old_type);
  struct datatype* duplicate = datatype_from_handle(*new_type);
  duplicate->is_committed = original->is_committed;
  int result = properties_copy_attributes(original, old_type, duplicate);
  if (result != MPI_SUCCESS) {
    properties_delete_attributes(duplicate, *new_type);
    object_release_handle(duplicate);
    *new_type = MPI_DATATYPE_NULL;
  }
  return result;
}

static int commit_type(MPI_Datatype* handle)
{
  datatype_from_handle(*handle)->is_committed = true;
  return MPI_SUCCESS;
}

static int free_type(MPI_Datatype* handle)
{
  struct datatype* type = datatype_from_handle(*handle);
  if (type->is_predefined)
    return errors_describe_error(MPI_ERR_TYPE, "datatype is %s, which is predefined",
                                 type->name != nullptr ? type->name : "a parameterized Fortran type");
  if (!object_has_handle(type))
    return errors_describe_error(MPI_ERR_TYPE, "datatype is a freed datatype that a callback has received");
  if (type->object.properties != nullptr && type->object.handle_count == 1)
    RETURN_IF_ERROR(properties_delete_attributes(type, *handle));
  object_release_handle(type);
  *handle = MPI_DATATYPE_NULL;
  return MPI_SUCCESS;
}

void constructors_install_calls(void)
{
  PIPELINE_IMPLEMENT(Type_contiguous, create_contiguous);
  PIPELINE_IMPLEMENT(Type_vector, create_vector);
  PIPELINE_IMPLEMENT(Type_hvector, create_hvector);
  PIPELINE_IMPLEMENT(Type_create_hvector, create_hvector);
  PIPELINE_IMPLEMENT(Type_indexed, create_indexed);
  PIPELINE_IMPLEMENT(Type_create_indexed, create_indexed);
  PIPELINE_IMPLEMENT(Type_hindexed, create_hindexed);
  PIPELINE_IMPLEMENT(Type_create_hindexed, create_hindexed);
  PIPELINE_IMPLEMENT(Type_create_indexed_block, create_indexed_block);
  PIPELINE_IMPLEMENT(Type_create_hindexed_block, create_hindexed_block);
  PIPELINE_IMPLEMENT(Type_struct, create_struct);
  PIPELINE_IMPLEMENT(Type_create_struct, create_struct);
  PIPELINE_IMPLEMENT(Type_create_resized, create_resized);
  PIPELINE_IMPLEMENT(Type_dup, duplicate_type);
  PIPELINE_IMPLEMENT(Type_commit, commit_type);
  PIPELINE_IMPLEMENT(Type_free, free_type);
}
