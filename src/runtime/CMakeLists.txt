# The module.
file(GLOB sources CONFIGURE_DEPENDS */*.c */*.cpp checks/*/*.c conformance/*/*.c state/*/*.c arch/${processor}/*.c)
add_library(smpi_leaks SHARED ${sources})
set_target_properties(
  smpi_leaks
  PROPERTIES OUTPUT_NAME smpi-leaks
             SOVERSION ${PROJECT_VERSION_MAJOR}
             LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}
             INSTALL_RPATH_USE_LINK_PATH ON)
# It skips most of a rank's stack, whose pages a probe would commit.
set_source_files_properties(lifecycle/deferred_exit.c PROPERTIES COMPILE_OPTIONS -fno-stack-clash-protection)
# Without optimization, a destructor of SimGrid's headers needs a newer libstdc++ than Debian 12's.
set_source_files_properties(simgrid/sim_transfers.cpp PROPERTIES COMPILE_OPTIONS -O2)
# The module's own calls must be bound before it redirects SimGrid's symbols, and it must outlive the program.
# libgcc_s precedes libunwind, which would otherwise take over the program's C++ exceptions.
target_link_options(smpi_leaks PRIVATE LINKER:-z,now LINKER:-z,nodelete LINKER:-z,defs
                    LINKER:--push-state,--no-as-needed,-lgcc_s,--pop-state)
target_link_libraries(smpi_leaks PRIVATE smpi_leaks_bindings smpi_leaks_report PkgConfig::SIMGRID PkgConfig::STACK_LIBRARIES PkgConfig::ELF)
