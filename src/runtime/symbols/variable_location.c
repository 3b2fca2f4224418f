#include "runtime/symbols/variable_location.h"

#include "runtime/symbols/scopes.h"

#include <dwarf.h>

static enum location_base get_register_base(unsigned dwarf_register)
{
  if (dwarf_register == DWARF_SP)
    return BASE_SP;
  return dwarf_register == DWARF_FP ? BASE_FP : BASE_UNKNOWN;
}

struct variable_location variable_location_get_frame_base(Dwarf_Die* function)
{
  Dwarf_Attribute attribute;
  Dwarf_Op* operations = nullptr;
  size_t count = 0;
  if (dwarf_getlocation(dwarf_attr(function, DW_AT_frame_base, &attribute), &operations, &count) != 0 || count != 1)
    return (struct variable_location){};
  return (struct variable_location){
      0, operations->atom == DW_OP_call_frame_cfa ? BASE_FRAME_END : get_register_base(operations->atom - DW_OP_reg0)};
}

struct variable_location variable_location_parse(const Dwarf_Op* operations, size_t count,
                                                 struct variable_location frame_base)
{
  bool is_indirect = count == 2 && operations[1].atom == DW_OP_deref;
  if (count != 1 && !is_indirect)
    return (struct variable_location){};
  enum location_base base =
      operations->atom == DW_OP_fbreg ? frame_base.base : get_register_base(operations->atom - DW_OP_breg0);
  return (struct variable_location){(int32_t)operations->number, base, is_indirect};
}

static bool get_type(Dwarf_Die* die, Dwarf_Die* type)
{
  Dwarf_Attribute attribute;
  return dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), type) != nullptr &&
         dwarf_peel_type(type, type) == 0;
}

/* Returns false if the upper bound of `dimension` is neither a constant nor stored in the frame. */
static bool add_dimension(struct dynamic_size* size, Dwarf_Die* dimension, struct variable_location frame_base)
{
  Dwarf_Attribute bound;
  Dwarf_Op* operations = nullptr;
  size_t count = 0;
  Dwarf_Word constant = 0;
  if (dwarf_attr(dimension, DW_AT_upper_bound, &bound) == nullptr || dwarf_hasattr(dimension, DW_AT_lower_bound))
    return false;
  if (dwarf_whatform(&bound) != DW_FORM_exprloc) {
    bool is_constant = dwarf_formudata(&bound, &constant) == 0;
    size->factor *= constant + 1;
    return is_constant;
  }
  if (size->dimension_count == MAX_DYNAMIC_DIMENSIONS || dwarf_getlocation(&bound, &operations, &count) != 0)
    return false;
  struct variable_location location = variable_location_parse(operations, count, frame_base);
  size->upper_bounds[size->dimension_count++] = location;
  return location.base != BASE_UNKNOWN && location.is_indirect;
}

/* `array` is the type of a variable-length array of C or C++. */
static struct dynamic_size get_dynamic_array_size(Dwarf_Die* array, struct variable_location frame_base)
{
  Dwarf_Die child;
  Dwarf_Word element_size = 0;
  if (dwarf_tag(array) != DW_TAG_array_type || !get_type(array, &child) ||
      dwarf_aggregate_size(&child, &element_size) != 0)
    return (struct dynamic_size){};
  struct dynamic_size size = {element_size};
  for (int status = dwarf_child(array, &child); status == 0; status = dwarf_siblingof(&child, &child)) {
    if (!add_dimension(&size, &child, frame_base))
      return (struct dynamic_size){};
  }
  return size;
}

struct dynamic_size variable_location_get_size(Dwarf_Die* variable, struct variable_location frame_base)
{
  Dwarf_Die type;
  Dwarf_Word bytes = 0;
  /* The frame holds only the descriptor of an allocatable array. */
  if (!get_type(variable, &type) || dwarf_hasattr(&type, DW_AT_data_location))
    return (struct dynamic_size){};
  if (dwarf_aggregate_size(&type, &bytes) == 0)
    return (struct dynamic_size){bytes};
  return scopes_is_fortran(variable) ? (struct dynamic_size){} : get_dynamic_array_size(&type, frame_base);
}
