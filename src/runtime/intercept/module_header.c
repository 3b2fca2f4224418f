#include "runtime/intercept/module_header.h"

#include "runtime/loader/image.h"

#include <string.h>

/* Only the module's mpi.h makes an object import the symbols of its predefined handles. Fortran's handles are integers,
 * so there the evidence is a symbol that the compiler wrapper links in. */
bool module_header_is_used_at_frame(const uintptr_t* frame, enum binding binding)
{
  const char* symbol_prefix = binding == BINDING_C ? "smpi_leaks_MPI_" : "smpi_leaks_has_own_interfaces";
  struct image image;
  return image_find_by_address(processor_get_caller_registers(frame).pc, &image) &&
         memmem(image_get_dynamic_table(&image, DT_STRTAB), image_get_dynamic_value(&image, DT_STRSZ), symbol_prefix,
                strlen(symbol_prefix)) != nullptr;
}
