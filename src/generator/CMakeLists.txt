# The Fortran bindings, which are generated from the call table: the module's entry points, and the interfaces.
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
file(GLOB inputs CONFIGURE_DEPENDS *.py *.in ../common/mpi/* ../instrumentation/program/*.h ../runtime/intercept/*.def
     ../runtime/intercept/calls/*.def)
set(entry_points ${CMAKE_CURRENT_BINARY_DIR}/fortran_entry_points.def)
set(interface_directory ${support_directory}/mpi)
list(TRANSFORM SIMGRID_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE include_flags)
add_custom_command(
  OUTPUT ${entry_points} ${interface_directory}/mpif.h ${interface_directory}/modules.f90
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/main.py ${entry_points} ${interface_directory}
          ${CMAKE_C_COMPILER} -I${interface_directory} ${include_flags}
  DEPENDS ${inputs}
  COMMENT "Generating the Fortran bindings"
  VERBATIM)
add_library(smpi_leaks_bindings INTERFACE ${entry_points})
target_include_directories(smpi_leaks_bindings INTERFACE ${CMAKE_CURRENT_BINARY_DIR})
