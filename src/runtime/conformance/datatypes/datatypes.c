#include "runtime/conformance/datatypes/datatypes.h"

#include "runtime/conformance/datatypes/array_types.h"
#include "runtime/conformance/datatypes/constructors.h"
#include "runtime/conformance/datatypes/fortran_types.h"
#include "runtime/conformance/datatypes/pack_calls.h"
#include "runtime/conformance/datatypes/queries.h"

void datatypes_init([[maybe_unused]] int rank_count)
{
  constructors_install_calls();
  array_types_install_calls();
  fortran_types_install_calls();
  queries_install_calls();
  pack_calls_install();
}

void datatypes_destroy(void) {}
