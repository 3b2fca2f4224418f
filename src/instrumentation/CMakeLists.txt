# What is compiled or linked into a user's program.
enable_language(ASM)

# Adds a static library for users' programs. It must inherit nothing from the flags of this build.
function(add_program_library target name)
  add_library(${target} STATIC ${ARGN})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} ARCHIVE_OUTPUT_DIRECTORY ${support_directory})
  target_include_directories(${target} PRIVATE ..)
  target_include_directories(${target} SYSTEM PRIVATE ${SIMGRID_INCLUDE_DIRS})
  target_compile_options(${target} PRIVATE -O2 -g0 -fno-lto -fno-sanitize=all)
  if(processor STREQUAL "aarch64")
    # Without landing pads here, a program that is built with them would lose their protection.
    target_compile_options(${target} PRIVATE -mbranch-protection=bti)
  endif()
endfunction()

# Every program that the compiler wrappers build.
execute_process(COMMAND ${CMAKE_C_COMPILER} "-###" -lc ERROR_VARIABLE command)
if(NOT command MATCHES "-dynamic-linker\"? \"?([^ \"]+)")
  message(FATAL_ERROR "cannot tell which dynamic loader ${CMAKE_C_COMPILER} links programs with")
endif()
add_program_library(smpi_leaks_start start program/constants.s program/direct_start.c program/fortran_interfaces.c
                    program/simulated_libc.c)
target_compile_definitions(smpi_leaks_start PRIVATE _GNU_SOURCE DYNAMIC_LOADER="${CMAKE_MATCH_1}")
configure_file(program/mpi.h ${support_directory}/mpi/mpi.h COPYONLY)
foreach(header IN ITEMS program/handles.h program/prototypes.h ../common/mpi/constants.h ../common/mpi/tool_interface.h)
  cmake_path(GET header FILENAME name)
  configure_file(${header} ${support_directory}/mpi/smpi-leaks/${name} COPYONLY)
endforeach()

# A watched program: its specs, assembler macros, runtime and assembly filter.
set(library_table ../common/watch/library_calls.def)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${library_table} watch/watch.specs
                                       watch/${processor}/watch.specs watch/${processor}/macros.s)
file(READ watch/watch.specs common_specs)
file(READ watch/${processor}/watch.specs processor_specs)
file(CONFIGURE OUTPUT ${support_directory}/watch.specs CONTENT "${common_specs}${processor_specs}" @ONLY)
# GCC searches the include/ of a -B directory before its own headers.
configure_file(watch/include/bits/c++config.h ${support_directory}/include/bits/c++config.h COPYONLY)

file(STRINGS ${library_table} library_calls REGEX "^(BEFORE|AFTER)\\(")
list(TRANSFORM library_calls REPLACE "^([A-Z]+)\\(([^,]+),.*" "smpi_leaks_library_row \\2, \\1")
list(JOIN library_calls "\n" library_rows)
file(READ watch/${processor}/macros.s processor_macros)
configure_file(watch/macros.s ${support_directory}/smpi-leaks-watch.s @ONLY)

file(GLOB watch_sources CONFIGURE_DEPENDS watch/*.c)
add_program_library(smpi-leaks-watch smpi-leaks-watch ${watch_sources} watch/${processor}/hooks.s)

file(GLOB filter_sources CONFIGURE_DEPENDS filter/*.c filter/${processor}/*.c)
add_executable(smpi-leaks-watch-filter ${filter_sources})
set_target_properties(smpi-leaks-watch-filter PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${support_directory})
target_link_libraries(smpi-leaks-watch-filter PRIVATE smpi_leaks_settings)

add_custom_target(smpi_leaks_instrumentation DEPENDS smpi_leaks_start smpi-leaks-watch smpi-leaks-watch-filter)
