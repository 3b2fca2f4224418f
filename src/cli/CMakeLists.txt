# The command.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(smpi-leaks ${sources})
set_target_properties(smpi-leaks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR}
                                            C_VISIBILITY_PRESET default)
file(RELATIVE_PATH libdir_from_bindir ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(
  smpi-leaks PRIVATE SIMGRID_BIN_DIR="${SIMGRID_BIN_DIR}" SIMGRID_LIBRARY_DIR="${SIMGRID_LIBDIR}"
                     MODULE_FROM_COMMAND="${libdir_from_bindir}/$<TARGET_SONAME_FILE_NAME:smpi_leaks>")
target_link_options(smpi-leaks PRIVATE LINKER:--as-needed LINKER:--export-dynamic-symbol=__lsan_is_turned_off)
target_link_libraries(smpi-leaks PRIVATE smpi_leaks_report PkgConfig::ELF)
add_dependencies(smpi-leaks smpi_leaks smpi_leaks_instrumentation)

# The compiler wrappers, mpiexec, and a toolchain file that names them.
configure_file(compile/mpicc.in ${support_directory}/bin/mpicc @ONLY)
foreach(name IN ITEMS build-fortran-modules run-probe smpi-leaks-module-mapper toolchain.cmake)
  configure_file(compile/${name} ${support_directory}/${name} COPYONLY)
endforeach()
foreach(name IN ITEMS mpicxx mpic++ mpif77 mpif90 mpifort)
  file(CREATE_LINK mpicc ${support_directory}/bin/${name} SYMBOLIC)
endforeach()
file(RELATIVE_PATH launcher ${CMAKE_INSTALL_FULL_LIBDIR}/smpi-leaks/bin ${CMAKE_INSTALL_FULL_BINDIR}/smpi-leaks)
foreach(name IN ITEMS mpiexec mpirun)
  file(CREATE_LINK ${launcher} ${support_directory}/bin/${name} SYMBOLIC)
endforeach()
