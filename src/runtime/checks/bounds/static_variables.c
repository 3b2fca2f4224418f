#include "runtime/checks/bounds/static_variables.h"

#include "runtime/symbols/binary.h"

[[gnu::noinline]] struct static_variable static_variables_find_containing(uintptr_t address)
{
  struct image image;
  if (!image_find_by_address(address, &image))
    return (struct static_variable){};
  const struct object* object = objects_register_image(&image);
  if (object->role != OBJECT_APPLICATION)
    return (struct static_variable){};
  const struct binary* binary = binary_get_from_any_stack(object);
  const struct symbol* named = binary_find_static(binary, address - image.map->l_addr);
  struct symbol symbol = named != nullptr ? *named : binary_get_unnamed_constants(binary, address - image.map->l_addr);
  return (struct static_variable){image.map->l_addr + symbol.start, symbol.end - symbol.start, symbol.name};
}
