#include "runtime/conformance/environment/attribute_calls.h"

#include "runtime/conformance/environment/error_codes.h"
#include "runtime/conformance/environment/errors.h"
#include "runtime/conformance/environment/properties.h"
#include "runtime/conformance/environment/property_storage.h"
#include "runtime/intercept/pipeline.h"
#include "runtime/objects/communicator.h"

/* The values of the predefined callbacks in C. */
enum { NULL_CALLBACK, DUP_CALLBACK };

static enum attribute_type get_attribute_type(const struct call* call)
{
  if (!call_is_fortran(call))
    return ATTRIBUTE_POINTER;
  return call_row_has_flag(call->row, FLAG_MPI1) ? ATTRIBUTE_INT : ATTRIBUTE_AINT;
}

/* In SMPI's mpif.h the predefined callbacks are integer constants with the values of C, and are passed by reference. No
 * function begins with those bytes. */
static uintptr_t decode_callback(const struct call* call, uintptr_t callback)
{
  bool is_constant = call_is_fortran(call) && callback > DUP_CALLBACK && *(const unsigned*)callback <= DUP_CALLBACK;
  return is_constant ? *(const unsigned*)callback : callback;
}

static enum kind get_keyval_kind(enum call_id id)
{
  if (id == CALL_Type_create_keyval || id == CALL_Type_free_keyval)
    return KIND_DATATYPE;
  return id == CALL_Win_create_keyval || id == CALL_Win_free_keyval ? KIND_WINDOW : KIND_COMMUNICATOR;
}

static int create_keyval(uintptr_t copy_callback, uintptr_t delete_callback, int* number, void* extra_state)
{
  const struct call* call = call_get_current();
  struct keyval* keyval = keyval_new(get_keyval_kind(call->row->id));
  if (keyval == nullptr)
    return errors_describe_error(MPI_ERR_INTERN, "the numbers for keyvals are exhausted");
  copy_callback = decode_callback(call, copy_callback);
  delete_callback = decode_callback(call, delete_callback);
  keyval->callback_type = get_attribute_type(call);
  keyval->duplicates_value = copy_callback == DUP_CALLBACK;
  keyval->copy_callback = copy_callback > DUP_CALLBACK ? (function)copy_callback : nullptr;
  keyval->delete_callback = delete_callback > DUP_CALLBACK ? (function)delete_callback : nullptr;
  keyval->extra_state = extra_state;
  *number = ((struct keyval*)object_publish_handle(keyval))->number;
  return MPI_SUCCESS;
}

/* Returns nullptr after it has described an MPI_ERR_KEYVAL. A freed keyval is valid unless `needs_handle` is set. */
static struct keyval* find_keyval(int number, enum kind kind, bool needs_handle)
{
  struct keyval* keyval = keyval_from_number(number);
  if (number == MPI_KEYVAL_INVALID)
    errors_describe_error(MPI_ERR_KEYVAL, "the keyval is MPI_KEYVAL_INVALID: create one first");
  else if (number < 0 && number > MPI_KEYVAL_INVALID)
    errors_describe_error(MPI_ERR_KEYVAL, "the keyval %d is predefined, and cannot be used for this call", number);
  else if (keyval == nullptr || (needs_handle && !object_has_handle(keyval)))
    errors_describe_error(MPI_ERR_KEYVAL, "the keyval was freed or never created");
  else if (keyval->object_kind != kind)
    errors_describe_error(MPI_ERR_KEYVAL, "the keyval was created for %s, and this call needs one for %s",
                          kinds[keyval->object_kind].plural, kinds[kind].plural);
  else
    return keyval;
  return nullptr;
}

static int free_keyval(int* number)
{
  struct keyval* keyval = find_keyval(*number, get_keyval_kind(call_get_current()->row->id), true);
  if (keyval == nullptr)
    return MPI_ERR_KEYVAL;
  object_release_handle(keyval);
  *number = MPI_KEYVAL_INVALID;
  return MPI_SUCCESS;
}

static int set_attribute(const void* handle, int number, intptr_t value)
{
  const struct call* call = call_get_current();
  struct mpi_object* object = property_storage_get_argument(call);
  struct keyval* keyval = find_keyval(number, object->object_class->kind, true);
  if (keyval == nullptr)
    return MPI_ERR_KEYVAL;
  struct object_properties* properties = property_storage_get_or_create(object_ref(object));
  int error_code = attribute_list_set_value(&properties->attributes, handle, keyval,
                                            attribute_value_from_integer(get_attribute_type(call), value));
  object_unref(object);
  return error_code;
}

static int delete_attribute(const void* handle, int number)
{
  struct mpi_object* object = property_storage_get_argument(call_get_current());
  if (find_keyval(number, object->object_class->kind, false) == nullptr)
    return MPI_ERR_KEYVAL;
  struct object_properties* properties = property_storage_get_or_create(object_ref(object));
  int error_code = attribute_list_delete_value(&properties->attributes, handle, number);
  object_unref(object);
  return error_code;
}

/* Returns nullptr unless `number` is a predefined keyval of communicators. As in MPICH, each of them has the value. */
static int* find_environment_attribute(int number)
{
  static int io_rank = MPI_ANY_SOURCE;
  static int host_rank = MPI_PROC_NULL;
  static int is_time_global = true;
  static int application_number = 0;
  static int max_tag = INT_MAX;
  switch (number) {
    case MPI_IO:
      return &io_rank;
    case MPI_HOST:
      return &host_rank;
    case MPI_WTIME_IS_GLOBAL:
      return &is_time_global;
    case MPI_APPNUM:
      return &application_number;
    case MPI_TAG_UB:
      return &max_tag;
    case MPI_UNIVERSE_SIZE:
      return &ranks_get_running()->world_size;
    case MPI_LASTUSEDCODE:
      return error_codes_get_last_used();
    default:
      return nullptr;
  }
}

static int get_attribute([[maybe_unused]] const void* object_handle, int number, intptr_t* result, int* flag)
{
  const struct call* call = call_get_current();
  const struct mpi_object* object = property_storage_get_argument(call);
  enum kind kind = object->object_class->kind;
  const int* predefined = kind == KIND_COMMUNICATOR ? find_environment_attribute(number) : nullptr;
  if (predefined != nullptr) {
    *result = call_is_fortran(call) ? *predefined : (intptr_t)predefined;
    *flag = true;
    return MPI_SUCCESS;
  }
  const struct object_properties* properties = property_storage_find(object);
  const struct attribute_value* value =
      properties == nullptr ? nullptr : attribute_list_find_value(&properties->attributes, number);
  *flag = value != nullptr;
  if (value == nullptr)
    return find_keyval(number, kind, false) != nullptr ? MPI_SUCCESS : MPI_ERR_KEYVAL;
  *result = attribute_value_read(value, get_attribute_type(call));
  return MPI_SUCCESS;
}

static int delete_all_attributes(void* object)
{
  return object == nullptr ? MPI_SUCCESS : properties_delete_attributes(object, property_storage_get_handle(object));
}

int attribute_calls_delete_at_finalize(void)
{
  int error_code = delete_all_attributes(communicator_find_self());
  if (error_code == MPI_SUCCESS)
    error_code = delete_all_attributes(communicator_get_world());
  g_autoptr(GList) types = property_storage_list_predefined_types();
  for (const GList* link = types; link != nullptr && error_code == MPI_SUCCESS; link = link->next)
    error_code = delete_all_attributes(link->data);
  return error_code;
}

void attribute_calls_init(void)
{
  static const struct {
    function implementation;
    enum call_id ids[4];
  } calls[] = {
      {(function)create_keyval,
       {CALL_Keyval_create, CALL_Comm_create_keyval, CALL_Type_create_keyval, CALL_Win_create_keyval}},
      {(function)free_keyval, {CALL_Keyval_free, CALL_Comm_free_keyval, CALL_Type_free_keyval, CALL_Win_free_keyval}},
      {(function)set_attribute, {CALL_Attr_put, CALL_Comm_set_attr, CALL_Type_set_attr, CALL_Win_set_attr}},
      {(function)get_attribute, {CALL_Attr_get, CALL_Comm_get_attr, CALL_Type_get_attr, CALL_Win_get_attr}},
      {(function)delete_attribute,
       {CALL_Attr_delete, CALL_Comm_delete_attr, CALL_Type_delete_attr, CALL_Win_delete_attr}},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
    for (size_t j = 0; j < G_N_ELEMENTS(calls[i].ids); j++)
      pipeline_set_implementation(calls[i].ids[j], calls[i].implementation);
  }
}
