cmake_minimum_required(VERSION 4.4)
project(
  smpi-leaks
  VERSION 1.1.0
  DESCRIPTION "Finds leaked MPI handles, lost messages and buffer races in programs run by SimGrid's SMPI"
  LANGUAGES C CXX)

option(BUILD_TESTING "Build the tests" ON)
option(SMPI_LEAKS_STRICT "Treat warnings as errors" OFF)
option(SMPI_LEAKS_ASSERT "Assert the invariants in the module too, and not only in the unit tests" OFF)
set(SMPI_LEAKS_SANITIZE "" CACHE STRING "Sanitizers for the unit tests, as for -fsanitize=")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()

option(SMPI_LEAKS_FUZZ "Build the fuzz targets, which need Clang" OFF)
set(SMPI_LEAKS_MIN_GCC_VERSION 16 CACHE STRING "Lower it only for a cross compiler that has no release 16")
foreach(language IN ITEMS C CXX)
  if(NOT SMPI_LEAKS_FUZZ AND NOT (CMAKE_${language}_COMPILER_ID STREQUAL "GNU" AND
                                  CMAKE_${language}_COMPILER_VERSION VERSION_GREATER_EQUAL SMPI_LEAKS_MIN_GCC_VERSION))
    message(FATAL_ERROR "smpi-leaks needs GCC 16 or later, and ${CMAKE_${language}_COMPILER} is "
                        "${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION}. "
                        "Configure a new build directory with CC and CXX set to GCC 16.")
  endif()
endforeach()

set(processor ${CMAKE_SYSTEM_PROCESSOR}) # the name of its source directories
if(processor STREQUAL "x86_64")
  set(unwind_library libunwind)
elseif(NOT processor STREQUAL "aarch64")
  message(FATAL_ERROR "smpi-leaks runs on x86_64 and aarch64, and this processor is ${processor}")
endif()

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
pkg_check_modules(SIMGRID REQUIRED IMPORTED_TARGET simgrid>=3.32)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.68)
pkg_check_modules(ELF REQUIRED IMPORTED_TARGET libelf)
pkg_check_modules(STACK_LIBRARIES REQUIRED IMPORTED_TARGET libdw ${unwind_library})
pkg_check_modules(REPORT_LIBRARIES REQUIRED IMPORTED_TARGET libxxhash jansson)
find_program(SMPIRUN smpirun HINTS ${SIMGRID_PREFIX}/bin REQUIRED)
cmake_path(GET SMPIRUN PARENT_PATH SIMGRID_BIN_DIR)

set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wformat=2 -Wundef -Wvla
                    "$<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes;-Wstrict-prototypes>"
                    $<$<BOOL:${SMPI_LEAKS_STRICT}>:-Werror>)

add_subdirectory(src)
add_subdirectory(tools/packaging)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(teshsuite)
endif()
