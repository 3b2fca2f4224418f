#include "runtime/conformance/io/view_calls.h"

#include "runtime/conformance/environment/properties.h"
#include "runtime/conformance/io/file_collectives.h"
#include "runtime/intercept/pipeline.h"

#include <string.h>

static const char* const representation_names[] = {[REPRESENTATION_NATIVE] = "native",
                                                   [REPRESENTATION_INTERNAL] = "internal",
                                                   [REPRESENTATION_EXTERNAL32] = "external32"};

/* ROMIO also accepts the names in upper case, and programs use them. */
static bool parse_representation(const char* name, enum data_representation* representation, GError** error)
{
  for (size_t i = 0; i < G_N_ELEMENTS(representation_names); i++) {
    if (g_ascii_strcasecmp(name, representation_names[i]) == 0) {
      *representation = (enum data_representation)i;
      return true;
    }
  }
  g_set_error(error, FILE_ERROR, MPI_ERR_UNSUPPORTED_DATAREP, "datarep '%s' is not native, internal or external32",
              name);
  return false;
}

static bool check_displacement(const struct file* file, int64_t displacement, GError** error)
{
  bool is_sequential = (file->shared->access_mode & MPI_MODE_SEQUENTIAL) != 0;
  if (is_sequential != (displacement == MPI_DISPLACEMENT_CURRENT)) {
    g_set_error(error, FILE_ERROR, MPI_ERR_ARG, "disp is %sMPI_DISPLACEMENT_CURRENT, but the file was opened %s %s",
                is_sequential ? "not " : "", is_sequential ? "with" : "without", "MPI_MODE_SEQUENTIAL");
    return false;
  }
  return is_sequential || file_check_not_negative(displacement, "disp", error);
}

static bool check_committed(const struct datatype* type, const char* parameter_name, GError** error)
{
  if (!type->is_committed)
    g_set_error(error, FILE_ERROR, MPI_ERR_TYPE, "%s is not committed", parameter_name);
  return type->is_committed;
}

/* The result is the file displacement that the shared pointer had. */
static int64_t reset_shared_pointer(struct file* file, [[maybe_unused]] int64_t value, [[maybe_unused]] GError** error)
{
  int64_t position = file->shared->position;
  file->shared->position = 0;
  return (file->shared->access_mode & MPI_MODE_SEQUENTIAL) != 0 ? file_view_get_displacement(&file->view, position) : 0;
}

static int set_view(MPI_File handle, MPI_Offset displacement, MPI_Datatype etype, MPI_Datatype filetype,
                    const char* representation_name, MPI_Info info)
{
  struct file* file = file_from_handle(handle);
  struct datatype* element_type = datatype_from_handle(etype);
  struct datatype* file_type = datatype_from_handle(filetype);
  enum data_representation representation = REPRESENTATION_NATIVE;
  struct file_view view = {};
  GError* error = nullptr;
  if (check_displacement(file, displacement, &error) && check_committed(element_type, "etype", &error) &&
      check_committed(file_type, "filetype", &error) &&
      parse_representation(representation_name, &representation, &error)) {
    view = file_view_create(displacement, element_type, file_type, representation);
    file_view_check_types(&view, (file->shared->access_mode & MPI_MODE_RDONLY) == 0, &error);
  }
  int64_t current_displacement =
      file_collectives_run_step(file, (struct collective_step){reset_shared_pointer}, &error);
  if (error != nullptr) {
    file_view_destroy(&view);
    return file_return_error(error);
  }
  if (displacement == MPI_DISPLACEMENT_CURRENT)
    view.displacement = current_displacement;
  file_view_destroy(&file->view);
  file->view = view;
  file->position = 0;
  properties_merge_hints(file, info);
  return MPI_SUCCESS;
}

static MPI_Datatype publish_type(struct datatype* type)
{
  return type->is_predefined ? datatype_get_handle(type) : object_publish_handle(datatype_clone(type));
}

static int get_view(MPI_File handle, MPI_Offset* displacement, MPI_Datatype* etype, MPI_Datatype* filetype,
                    char* representation_name)
{
  const struct file_view* view = &file_from_handle(handle)->view;
  *displacement = view->displacement;
  *etype = publish_type(view->element_type);
  *filetype = publish_type(view->file_type);
  g_strlcpy(representation_name, representation_names[view->representation], MPI_MAX_DATAREP_STRING);
  return MPI_SUCCESS;
}

static int get_byte_offset(MPI_File handle, MPI_Offset offset, MPI_Offset* displacement)
{
  const struct file_view* view = &file_from_handle(handle)->view;
  int64_t view_offset = 0;
  GError* error = nullptr;
  if (file_check_not_negative(offset, "offset", &error) &&
      file_view_convert_offset(view, offset, &view_offset, &error) &&
      file_view_check_range(view, view_offset, 1, &error))
    *displacement = file_view_get_displacement(view, view_offset);
  return file_return_error(error);
}

static int get_type_extent(MPI_File handle, MPI_Datatype type, MPI_Aint* extent)
{
  struct datatype* stored_type =
      file_view_create_stored_type(&file_from_handle(handle)->view, datatype_from_handle(type));
  *extent = stored_type->extent;
  object_unref(stored_type);
  return MPI_SUCCESS;
}

void view_calls_init(void)
{
  PIPELINE_IMPLEMENT(File_set_view, set_view);
  PIPELINE_IMPLEMENT(File_get_view, get_view);
  PIPELINE_IMPLEMENT(File_get_byte_offset, get_byte_offset);
  PIPELINE_IMPLEMENT(File_get_type_extent, get_type_extent);
}
