# The compiler settings of the command and the module. Sizes of datatypes may overflow, and must then wrap.
add_library(smpi_leaks_settings INTERFACE)
target_include_directories(smpi_leaks_settings INTERFACE . ../include)
target_include_directories(smpi_leaks_settings SYSTEM INTERFACE ${SIMGRID_INCLUDE_DIRS})
target_compile_definitions(smpi_leaks_settings INTERFACE _GNU_SOURCE SMPI_LEAKS_VERSION="${PROJECT_VERSION}")
target_compile_options(smpi_leaks_settings INTERFACE -fwrapv -Wno-missing-field-initializers)
if(SMPI_LEAKS_ASSERT)
  target_compile_options(smpi_leaks_settings INTERFACE -UNDEBUG)
endif()
target_link_libraries(smpi_leaks_settings INTERFACE PkgConfig::GLIB)

# The files that programs are built with. `smpi-leaks --print-dir` prints this directory, and GCC gets it with -B.
set(support_directory ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}/smpi-leaks)

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# It becomes part of users' programs, which any compiler may link, so it has no link-time optimisation.
add_subdirectory(instrumentation)
add_subdirectory(generator)

set(CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELWITHDEBINFO ON)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE ON)
# Wide loads of structs that were just written field by field stall, so those are not vectorised.
add_compile_options(-fno-plt -fno-tree-slp-vectorize -ftls-model=initial-exec)
add_subdirectory(common)
add_subdirectory(report)
add_subdirectory(runtime)
add_subdirectory(cli)
