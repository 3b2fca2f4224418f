#include "runtime/conformance/environment/attributes.h"

#include "runtime/conformance/environment/error_codes.h"
#include "runtime/conformance/environment/errors.h"
#include "runtime/objects/fortran_ids.h"
#include "runtime/state/ranks.h"

struct attribute {
  GList link;      /* in the order of its list */
  GList rank_link; /* in the queue of `world_rank`, unless it is predefined */
  int world_rank;
  struct keyval* keyval; /* nullptr if it is predefined */
  struct attribute_value value;
  bool is_being_deleted;
};

static GQueue* attributes_by_rank;

typedef int c_copy_callback(const void* handle, int keyval, void* state, void* value, void* copy, int* flag);
typedef int c_delete_callback(const void* handle, int keyval, void* value, void* state);
typedef void fortran_copy_callback(MPI_Fint* id, int* keyval, void* state, void* value, void* copy, int* flag,
                                   int* error_code);
typedef void fortran_delete_callback(MPI_Fint* id, int* keyval, void* value, void* state, int* error_code);

struct attribute_value attribute_value_from_integer(enum attribute_type type, intptr_t integer)
{
  return type == ATTRIBUTE_INT ? (struct attribute_value){type, .narrow = (int)integer}
                               : (struct attribute_value){type, .wide = integer};
}

intptr_t attribute_value_read(const struct attribute_value* value, enum attribute_type reader_type)
{
  if (reader_type == ATTRIBUTE_POINTER && value->type != ATTRIBUTE_POINTER)
    return (intptr_t)&value->wide;
  return value->type == ATTRIBUTE_INT ? value->narrow : value->wide;
}

static void append_attribute_values(int world_rank, GArray* values)
{
  for (const GList* link = attributes_by_rank[world_rank].head; link != nullptr; link = link->next)
    g_array_append_val(values, ((const struct attribute*)link->data)->value.wide);
}

void attributes_init(int rank_count)
{
  attributes_by_rank = g_new0(GQueue, rank_count);
  object_hooks.append_attribute_values = append_attribute_values;
}

void attributes_destroy(void)
{
  object_hooks.append_attribute_values = nullptr;
  g_clear_pointer(&attributes_by_rank, g_free);
}

static void free_attribute(void* data)
{
  struct attribute* attribute = data;
  if (attribute->keyval != nullptr)
    g_queue_unlink(&attributes_by_rank[attribute->world_rank], &attribute->rank_link);
  object_unref(attribute->keyval);
  g_free(attribute);
}

void attribute_list_clear(struct attribute_list* list)
{
  g_clear_pointer(&list->by_number, g_hash_table_unref);
  g_queue_init(&list->order);
}

static struct attribute* find_attribute(const struct attribute_list* list, int number)
{
  return list->by_number == nullptr ? nullptr : g_hash_table_lookup(list->by_number, GINT_TO_POINTER(number));
}

const struct attribute_value* attribute_list_find_value(const struct attribute_list* list, int number)
{
  const struct attribute* attribute = find_attribute(list, number);
  return attribute == nullptr ? nullptr : &attribute->value;
}

static void remove_attribute(struct attribute_list* list, struct attribute* attribute)
{
  g_queue_unlink(&list->order, &attribute->link);
  g_hash_table_remove(list->by_number, GINT_TO_POINTER(attribute->keyval->number));
}

static struct attribute* insert_attribute(struct attribute_list* list, int number, struct attribute_value value)
{
  if (list->by_number == nullptr)
    list->by_number = g_hash_table_new_full(nullptr, nullptr, nullptr, free_attribute);
  struct attribute* attribute = g_new0(struct attribute, 1);
  *attribute = (struct attribute){.link.data = attribute, .rank_link.data = attribute, .value = value};
  g_hash_table_insert(list->by_number, GINT_TO_POINTER(number), attribute);
  return attribute;
}

void attribute_list_set_predefined(struct attribute_list* list, int number, struct attribute_value value)
{
  insert_attribute(list, number, value);
}

/* Takes a reference to `keyval`. */
static void append_attribute(struct attribute_list* list, struct keyval* keyval, struct attribute_value value)
{
  object_ref(keyval);
  struct attribute* replaced = find_attribute(list, keyval->number);
  if (replaced != nullptr)
    remove_attribute(list, replaced);
  struct attribute* attribute = insert_attribute(list, keyval->number, value);
  attribute->keyval = keyval;
  attribute->world_rank = ranks_get_running()->world_rank;
  g_queue_push_tail_link(&list->order, &attribute->link);
  g_queue_push_tail_link(&attributes_by_rank[attribute->world_rank], &attribute->rank_link);
}

static int describe_callback_result(const char* callback_name, int result)
{
  if (result == MPI_SUCCESS)
    return MPI_SUCCESS;
  return errors_describe_error(error_codes_is_valid(result) ? result : MPI_ERR_OTHER,
                               "the %s callback of an attribute returned %d instead of MPI_SUCCESS", callback_name,
                               result);
}

/* The variables that a Fortran callback receives by reference. */
struct fortran_arguments {
  MPI_Fint id;
  int keyval;
  struct attribute_value state;
  struct attribute_value value;
  int error_code;
};

static struct fortran_arguments convert_to_fortran(const struct attribute* attribute, const void* handle)
{
  const struct keyval* keyval = attribute->keyval;
  enum attribute_type type = keyval->callback_type;
  return (struct fortran_arguments){fortran_ids_get_id(keyval->object_kind, handle), keyval->number,
                                    attribute_value_from_integer(type, (intptr_t)keyval->extra_state),
                                    attribute_value_from_integer(type, attribute_value_read(&attribute->value, type))};
}

static int run_delete_callback(const struct attribute* attribute, const void* handle)
{
  const struct keyval* keyval = attribute->keyval;
  if (keyval->delete_callback == nullptr)
    return MPI_SUCCESS;
  if (keyval->callback_type == ATTRIBUTE_POINTER)
    return ((c_delete_callback*)keyval->delete_callback)(
        handle, keyval->number, (void*)attribute_value_read(&attribute->value, ATTRIBUTE_POINTER), keyval->extra_state);
  struct fortran_arguments arguments = convert_to_fortran(attribute, handle);
  ((fortran_delete_callback*)keyval->delete_callback)(&arguments.id, &arguments.keyval, &arguments.value.wide,
                                                      &arguments.state.wide, &arguments.error_code);
  return arguments.error_code;
}

/* Stores in `*flag` whether `*copy` is to be inserted. */
static int run_copy_callback(const struct attribute* attribute, const void* handle, struct attribute_value* copy,
                             int* flag)
{
  const struct keyval* keyval = attribute->keyval;
  struct attribute_value original = attribute->value;
  if (keyval->copy_callback == nullptr) {
    *copy = original;
    *flag = keyval->duplicates_value;
    return MPI_SUCCESS;
  }
  *copy = (struct attribute_value){keyval->callback_type};
  if (keyval->callback_type != ATTRIBUTE_POINTER) {
    struct fortran_arguments arguments = convert_to_fortran(attribute, handle);
    ((fortran_copy_callback*)keyval->copy_callback)(&arguments.id, &arguments.keyval, &arguments.state.wide,
                                                    &arguments.value.wide, &copy->wide, flag, &arguments.error_code);
    return arguments.error_code;
  }
  intptr_t pointer = attribute_value_read(&attribute->value, ATTRIBUTE_POINTER);
  int result = ((c_copy_callback*)keyval->copy_callback)(handle, keyval->number, keyval->extra_state, (void*)pointer,
                                                         &copy->wide, flag);
  if (copy->wide == pointer) /* it may point into the original attribute */
    *copy = original;
  return result;
}

/* The attribute stays readable during its callback. A deletion from within that callback does not run it again. */
int attribute_list_delete_value(struct attribute_list* list, const void* handle, int number)
{
  struct attribute* attribute = find_attribute(list, number);
  int result = MPI_SUCCESS;
  if (attribute != nullptr && !attribute->is_being_deleted) {
    attribute->is_being_deleted = true;
    result = run_delete_callback(attribute, handle);
    attribute = find_attribute(list, number);
  }
  if (attribute != nullptr && result != MPI_SUCCESS)
    attribute->is_being_deleted = false;
  else if (attribute != nullptr && attribute->is_being_deleted)
    remove_attribute(list, attribute);
  return describe_callback_result("delete", result);
}

int attribute_list_set_value(struct attribute_list* list, const void* handle, struct keyval* keyval,
                             struct attribute_value value)
{
  object_ref(keyval);
  int error_code = attribute_list_delete_value(list, handle, keyval->number);
  if (error_code == MPI_SUCCESS)
    append_attribute(list, keyval, value);
  object_unref(keyval);
  return error_code;
}

int attribute_list_delete_all(struct attribute_list* list, const void* handle)
{
  int error_code = MPI_SUCCESS;
  while (error_code == MPI_SUCCESS && list->order.tail != nullptr)
    error_code = attribute_list_delete_value(list, handle, ((struct attribute*)list->order.tail->data)->keyval->number);
  return error_code;
}

static void delete_copies(struct attribute_list* list, const void* handle)
{
  while (attribute_list_delete_all(list, handle) != MPI_SUCCESS && list->order.tail != nullptr)
    remove_attribute(list, list->order.tail->data);
}

static void unref_keyval(void* keyval)
{
  object_unref(keyval);
}

int attribute_list_copy_all(const struct attribute_list* source, const void* source_handle,
                            struct attribute_list* destination, const void* destination_handle)
{
  g_autoptr(GPtrArray) keyvals = g_ptr_array_new_full(source->order.length, unref_keyval);
  for (const GList* link = source->order.head; link != nullptr; link = link->next)
    g_ptr_array_add(keyvals, object_ref(((struct attribute*)link->data)->keyval));
  for (guint i = 0; i < keyvals->len; i++) {
    struct keyval* keyval = keyvals->pdata[i];
    const struct attribute* attribute = find_attribute(source, keyval->number);
    struct attribute_value copy;
    int flag = false;
    int result = attribute == nullptr ? MPI_SUCCESS : run_copy_callback(attribute, source_handle, &copy, &flag);
    if (result != MPI_SUCCESS) {
      delete_copies(destination, destination_handle);
      return describe_callback_result("copy", result);
    }
    if (flag)
      append_attribute(destination, keyval, copy);
  }
  return MPI_SUCCESS;
}
