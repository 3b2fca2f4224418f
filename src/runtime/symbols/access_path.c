#include "runtime/symbols/access_path.h"

#include "runtime/symbols/scopes.h"

#include <dwarf.h>
#include <inttypes.h>

static constexpr int MAX_NESTING = 256;
static constexpr int MAX_DIMENSIONS = 15;
static constexpr size_t MAX_EXPRESSION_LENGTH = 120;

/* gfortran's array descriptor. */
struct array_descriptor {
  uintptr_t unused[5];
  struct {
    int64_t stride;
    int64_t lower_bound;
    int64_t upper_bound;
  } dimensions[];
};

struct dimension {
  int64_t lower_bound;
  int64_t length; /* 0 if it is unknown */
};

/* Replaces `*die` with its type, without typedefs and qualifiers. Its `addr` is nullptr if there is none. */
static bool move_to_type(Dwarf_Die* die)
{
  Dwarf_Attribute attribute;
  if (dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), die) == nullptr ||
      dwarf_peel_type(die, die) != 0)
    *die = (Dwarf_Die){};
  return die->addr != nullptr;
}

static bool is_descriptor(Dwarf_Die* type)
{
  return dwarf_hasattr(type, DW_AT_data_location) != 0;
}

static uint64_t get_type_size(Dwarf_Die* type)
{
  Dwarf_Word size = 0;
  if (is_descriptor(type))
    return sizeof(void*);
  return dwarf_aggregate_size(type, &size) == 0 ? size : 0;
}

size_t access_path_get_variable_size(Dwarf_Die* variable)
{
  Dwarf_Die type = *variable;
  return move_to_type(&type) ? get_type_size(&type) : 0;
}

[[gnu::format(printf, 2, 3)]] static void append_text(struct access_path* path, const char* format, ...)
{
  if (path->expression == nullptr || path->is_expression_final)
    return;
  va_list arguments;
  va_start(arguments, format);
  g_string_append_vprintf(path->expression, format, arguments);
  va_end(arguments);
}

static int64_t get_constant(Dwarf_Die* die, unsigned name, int64_t default_value)
{
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  bool is_constant = dwarf_attr(die, name, &attribute) != nullptr && dwarf_whatform(&attribute) != DW_FORM_exprloc &&
                     dwarf_formudata(&attribute, &value) == 0;
  return is_constant ? (int64_t)value : default_value;
}

/* Stores the dimensions of the array of `path` in source order, and returns their number. `descriptor` may be nullptr.
 */
static int read_dimensions(struct access_path* path, const struct array_descriptor* descriptor,
                           struct dimension* dimensions)
{
  Dwarf_Die range;
  int count = 0;
  for (int status = dwarf_child(&path->type, &range); status == 0 && count < MAX_DIMENSIONS;
       status = dwarf_siblingof(&range, &range), count++) {
    int64_t lower = descriptor != nullptr ? descriptor->dimensions[count].lower_bound
                                          : get_constant(&range, DW_AT_lower_bound, path->is_fortran);
    int64_t upper = descriptor != nullptr ? descriptor->dimensions[count].upper_bound
                                          : get_constant(&range, DW_AT_upper_bound, lower - 1);
    dimensions[count] = (struct dimension){lower, get_constant(&range, DW_AT_count, upper - lower + 1)};
  }
  return count;
}

/* Appends the subscripts of the element `index` in storage order. */
static void append_subscripts(struct access_path* path, const struct dimension* dimensions, int count, int64_t index)
{
  int64_t subscripts[MAX_DIMENSIONS];
  for (int i = 0; i < count; i++) {
    int position = path->is_fortran ? i : count - 1 - i;
    int64_t length = i == count - 1 ? INT64_MAX : dimensions[position].length;
    if (length <= 0) {
      path->is_expression_final = true;
      return;
    }
    subscripts[position] = dimensions[position].lower_bound + index % length;
    index /= length;
  }
  for (int i = 0; i < count; i++) {
    if (path->is_fortran)
      append_text(path, "%c%" PRId64 "%s", i == 0 ? '(' : ',', subscripts[i], i == count - 1 ? ")" : "");
    else
      append_text(path, "[%" PRId64 "]", subscripts[i]);
  }
}

/* Returns the offset within the element. */
static uint64_t select_element(struct access_path* path, const struct array_descriptor* descriptor, uint64_t offset)
{
  struct dimension dimensions[MAX_DIMENSIONS];
  int count = path->expression != nullptr ? read_dimensions(path, descriptor, dimensions) : 0;
  uint64_t size = move_to_type(&path->type) ? get_type_size(&path->type) : 0;
  if (size == 0) {
    path->type = (Dwarf_Die){};
    return 0;
  }
  append_subscripts(path, dimensions, count, (int64_t)(offset / size));
  return offset % size;
}

/* Finds the member or base class of `type` that contains `*offset`, and makes that relative to it. */
static bool find_member(Dwarf_Die* type, uint64_t* offset, Dwarf_Die* member)
{
  for (int status = dwarf_child(type, member); status == 0; status = dwarf_siblingof(member, member)) {
    int tag = dwarf_tag(member);
    int64_t start = get_constant(member, DW_AT_data_member_location, dwarf_tag(type) == DW_TAG_union_type ? 0 : -1);
    if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) || start < 0 || (uint64_t)start > *offset)
      continue;
    /* An empty base class has size 1, and shares its address with a member. A flexible array member has size 0. */
    size_t size = access_path_get_variable_size(member);
    if (size != 1 && (size == 0 || *offset - (uint64_t)start < size)) {
      *offset -= (uint64_t)start;
      return true;
    }
  }
  return false;
}

/* Returns false if the member has no name in the source, so that the next one takes its separator. */
static bool append_member(struct access_path* path, const char* name, const char* separator)
{
  /* Fortran: the parts of a polymorphic variable and of an mpi_f08 handle. */
  if (name == nullptr || (path->is_fortran && (*name == '_' || g_ascii_strcasecmp(name, "mpi_val") == 0)))
    return false;
  path->is_expression_final |= name[0] == '_' && (name[1] == '_' || g_ascii_isupper(name[1]));
  append_text(path, "%s%s", path->is_fortran ? "%" : separator, name);
  return true;
}

static bool is_record(Dwarf_Die* type)
{
  int tag = dwarf_tag(type);
  return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

/* Moves `path` to the innermost part of its type that contains `offset`. `separator` precedes the first member. */
static void select_part(struct access_path* path, uint64_t offset, const char* separator)
{
  for (int nesting = 0; nesting < MAX_NESTING && path->type.addr != nullptr; nesting++) {
    Dwarf_Die member;
    if (dwarf_tag(&path->type) == DW_TAG_array_type && !is_descriptor(&path->type)) {
      offset = select_element(path, nullptr, offset);
    } else if (!is_record(&path->type)) {
      if (offset >= get_type_size(&path->type))
        path->type = (Dwarf_Die){};
      break;
    } else if (find_member(&path->type, &offset, &member)) {
      separator = append_member(path, dwarf_diename(&member), separator) ? "." : separator;
      path->type = member;
      move_to_type(&path->type);
    } else {
      path->type = (Dwarf_Die){};
    }
  }
}

struct access_path access_path_begin(Dwarf_Die* variable, uint64_t offset, GString* expression)
{
  struct access_path path = {*variable, scopes_is_fortran(variable), .expression = expression};
  append_text(&path, "%s", dwarf_diename(variable) != nullptr ? dwarf_diename(variable) : "");
  move_to_type(&path.type);
  select_part(&path, offset, ".");
  return path;
}

static bool has_flexible_member(Dwarf_Die* type)
{
  Dwarf_Die member;
  uint64_t offset = get_type_size(type);
  return is_record(type) && find_member(type, &offset, &member);
}

static void follow_descriptor(struct access_path* path, struct pointer_step step)
{
  path->is_expression_final |= step.location == 0 || step.target < step.value;
  uint64_t offset = select_element(path, (const struct array_descriptor*)step.location, step.target - step.value);
  select_part(path, offset, ".");
}

void access_path_follow_pointer(struct access_path* path, struct pointer_step step)
{
  path->is_expression_final |= path->expression != nullptr && path->expression->len > MAX_EXPRESSION_LENGTH;
  int tag = path->type.addr != nullptr ? dwarf_tag(&path->type) : DW_TAG_invalid;
  if (tag == DW_TAG_array_type) {
    follow_descriptor(path, step);
    return;
  }
  bool is_pointer = tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type;
  int64_t size = is_pointer && move_to_type(&path->type) ? (int64_t)get_type_size(&path->type) : 0;
  int64_t distance = (int64_t)(step.target - step.value);
  bool is_array = (int64_t)(step.block_end - step.value) >= 2 * size || distance < 0;
  if (size != 0 && distance >= 0 && has_flexible_member(&path->type)) {
    select_part(path, (uint64_t)distance, "->");
    return;
  }
  /* Beyond a single object lie the members of a derived class. */
  if (size == 0 || (!is_array && distance >= size)) {
    path->type = (Dwarf_Die){};
    return;
  }
  int64_t index = distance / size - (distance % size < 0);
  bool has_subscript = tag == DW_TAG_pointer_type && !path->is_fortran && (is_array || !is_record(&path->type));
  if (has_subscript)
    append_text(path, "[%" PRId64 "]", index);
  select_part(path, (uint64_t)(distance - index * size), has_subscript || tag != DW_TAG_pointer_type ? "." : "->");
}

enum value_class access_path_get_value_class(struct access_path path)
{
  if (path.type.addr == nullptr)
    return VALUE_UNKNOWN;
  switch (dwarf_tag(&path.type) == DW_TAG_base_type ? get_constant(&path.type, DW_AT_encoding, 0) : 0) {
    case DW_ATE_signed:
    case DW_ATE_unsigned:
      return VALUE_INTEGER;
    case DW_ATE_float:
    case DW_ATE_complex_float:
      return VALUE_FLOATING_POINT;
    case DW_ATE_signed_char: /* storage for objects of any type */
    case DW_ATE_unsigned_char:
      return VALUE_UNKNOWN;
    default:
      return VALUE_OTHER;
  }
}

enum value_class access_path_get_pointee_class(struct access_path path)
{
  return path.type.addr != nullptr && move_to_type(&path.type) ? access_path_get_value_class(path) : VALUE_UNKNOWN;
}
