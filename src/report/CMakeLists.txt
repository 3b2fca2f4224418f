# Reports need neither SimGrid nor the program, so both the command and the module link them.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(smpi_leaks_report STATIC ${sources})
target_link_libraries(smpi_leaks_report PUBLIC smpi_leaks_common)
