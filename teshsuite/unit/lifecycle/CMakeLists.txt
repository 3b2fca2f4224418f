# The loader, privatization, signal dispositions, and the parts of runtime/simgrid that need no running simulation.
list_sources(sources runtime/lifecycle/signal_dispositions.c runtime/loader/image.c runtime/loader/objects.c
             runtime/privatization/cop*.c runtime/privatization/elf_*.c runtime/privatization/libraries.c
             runtime/privatization/loader_query.c runtime/simgrid/actors.c runtime/simgrid/fatal_log_capture.c
             runtime/simgrid/log.c)
file(GLOB tests CONFIGURE_DEPENDS *.cpp)
add_unit_program(lifecycle_units unit ${tests} ${sources})
target_link_libraries(lifecycle_units PRIVATE shared_units PkgConfig::SIMGRID PkgConfig::ELF)

# The program names its library by path, so that the dynamic loader need not be started to find it.
add_library(counter_library MODULE counter_library.c)
add_library(counter_program MODULE counter_program.c)
set_target_properties(counter_library counter_program PROPERTIES C_VISIBILITY_PRESET default)
target_link_libraries(counter_program PRIVATE "-Wl,$<TARGET_FILE:counter_library>")
add_dependencies(counter_program counter_library)
add_dependencies(lifecycle_units counter_program)
target_compile_definitions(lifecycle_units PRIVATE COUNTER_LIBRARY="$<TARGET_FILE:counter_library>"
                                                   COUNTER_PROGRAM="$<TARGET_FILE:counter_program>")
