file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(smpi_leaks_common STATIC ${sources})
target_link_libraries(smpi_leaks_common PUBLIC smpi_leaks_settings PkgConfig::REPORT_LIBRARIES)
