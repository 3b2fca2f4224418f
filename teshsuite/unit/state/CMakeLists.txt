# The ranks, heap blocks, object pools, shared statics, the heap check and string literals, with fakes for SimGrid, the
# stacks and the debug information.
list_sources(sources runtime/checks/bounds/string_literals.c runtime/checks/heap/heap_check.c runtime/loader/image.c
             runtime/state/*block*.c runtime/state/pool/*.c runtime/state/ranks.c runtime/state/shared_statics.c)
file(GLOB tests CONFIGURE_DEPENDS *.cpp)
add_unit_program(state_units unit ${tests} ${sources})
target_link_libraries(state_units PRIVATE shared_units PkgConfig::ELF)
