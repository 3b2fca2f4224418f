# Builds an unchanged project for smpi-leaks. Its tests then run under the checker, and leave their reports in
# smpi-leaks/runs of the build directory, for smpi-leaks --merge.
option(SMPI_LEAKS_WATCH "Build with the watch on loads and stores" ON)

function(_smpi_leaks_quote result text)
  string(REPLACE "'" "'\\''" text "${text}")
  set(${result} "'${text}'" PARENT_SCOPE)
endfunction()

# Writes a script that runs the wrapper `name` with the shell assignments `settings`. Projects do not all pass
# MPIEXEC_PREFLAGS on, and a user's CMAKE_C_FLAGS would replace ours.
function(_smpi_leaks_write_script name settings)
  _smpi_leaks_quote(wrapper "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/bin/${name}")
  file(WRITE "${SMPI_LEAKS_DIRECTORY}/${name}" "#!/bin/sh\n${settings} exec ${wrapper} \"$@\"\n")
  execute_process(COMMAND chmod +x "${SMPI_LEAKS_DIRECTORY}/${name}")
endfunction()

# Caches, as SMPI_LEAKS_<variable>, the compiler that the wrapper for `language` calls: the first one that the user has
# named, or else `default`. The name of an MPI's own wrapper selects no compiler.
function(_smpi_leaks_select_compiler language variable default)
  list(JOIN CMAKE_${language}_COMPILER " " requested)
  foreach(compiler IN ITEMS "${requested}" "${SMPI_LEAKS_${variable}}" "$ENV{SMPI_LEAKS_${variable}}"
                            "$ENV{${variable}}" ${default})
    if(compiler AND NOT compiler MATCHES "(^|[/ ])s?mpi[^/ ]*( -.*)?$")
      set(SMPI_LEAKS_${variable} "${compiler}" CACHE STRING "The ${language} compiler that the wrapper calls" FORCE)
      return()
    endif()
  endforeach()
endfunction()

function(_smpi_leaks_use_wrapper language name variable default)
  _smpi_leaks_select_compiler(${language} ${variable} ${default})
  set(watch no)
  if(SMPI_LEAKS_WATCH)
    set(watch yes)
  endif()
  _smpi_leaks_quote(compiler "${SMPI_LEAKS_${variable}}")
  _smpi_leaks_quote(mpiexec "${SMPI_LEAKS_DIRECTORY}/mpiexec")
  _smpi_leaks_write_script(
    ${name} "SMPI_LEAKS_${variable}=${compiler} SMPI_LEAKS_WATCH=${watch} SMPI_LEAKS_MPIEXEC=${mpiexec}")
  # A project may probe for a language that has no compiler here.
  find_program(default_path ${default} NO_CACHE)
  if(default_path OR NOT SMPI_LEAKS_${variable} STREQUAL default)
    set(CMAKE_${language}_COMPILER "${SMPI_LEAKS_DIRECTORY}/${name}" CACHE FILEPATH "${language} compiler" FORCE)
    set(MPI_${language}_COMPILER "${SMPI_LEAKS_DIRECTORY}/${name}" CACHE FILEPATH "MPI compiler for ${language}" FORCE)
  endif()
endfunction()

function(_smpi_leaks_use_launcher)
  string(REGEX REPLACE "([^A-Za-z0-9/._-])" "\\\\\\1" escaped "${SMPI_LEAKS_DIRECTORY}")
  _smpi_leaks_quote(options "collect:${escaped}/runs ")
  _smpi_leaks_write_script(mpiexec "SMPI_LEAKS_OPTIONS=${options}$SMPI_LEAKS_OPTIONS")
  # Each ctest deletes the earlier reports, or a fixed finding would remain in the merged report.
  file(WRITE "${CMAKE_BINARY_DIR}/CTestCustom.ctest"
       "set(CTEST_CUSTOM_PRE_TEST [==[\"${CMAKE_COMMAND}\" -E remove_directory \"${SMPI_LEAKS_DIRECTORY}/runs\"]==])\n")
endfunction()

# CMake reads this file again for each probe, which has a build directory of its own and inherits the compilers.
get_property(_smpi_leaks_in_probe GLOBAL PROPERTY IN_TRY_COMPILE)
if(NOT _smpi_leaks_in_probe)
  set(SMPI_LEAKS_DIRECTORY "${CMAKE_BINARY_DIR}/smpi-leaks")
  _smpi_leaks_use_wrapper(C mpicc CC cc)
  _smpi_leaks_use_wrapper(CXX mpicxx CXX c++)
  _smpi_leaks_use_wrapper(Fortran mpif90 FC gfortran)
  _smpi_leaks_use_launcher()
endif()
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES SMPI_LEAKS_DIRECTORY)
set(MPIEXEC_EXECUTABLE "${SMPI_LEAKS_DIRECTORY}/mpiexec" CACHE FILEPATH "Executable for running MPI programs" FORCE)
