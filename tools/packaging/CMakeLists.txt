# What `cmake --install` and `cpack` deliver. Installed files find each other by relative paths, so a prefix can move.
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/SmpiLeaks)

# The linker drops a library that the program never calls. As one word, this survives tools that reorder flags.
set(keep_module "-Wl,--push-state,--no-as-needed,<module>,--pop-state")

install(TARGETS smpi-leaks smpi_leaks EXPORT SmpiLeaksTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ TYPE INCLUDE)

set(grader ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR}/smpi-leaks-grade)
configure_file(../grade ${grader} @ONLY)
install(PROGRAMS ${grader} TYPE BIN)

file(RELATIVE_PATH includedir_from_libdir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
string(REPLACE "<module>" "-lsmpi-leaks" keep_module_by_name ${keep_module})
configure_file(smpi-leaks.pc.in smpi-leaks.pc @ONLY)
configure_file(smpi-leaks-watch.pc.in smpi-leaks-watch.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/smpi-leaks.pc ${CMAKE_CURRENT_BINARY_DIR}/smpi-leaks-watch.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}/smpi-leaks DESTINATION ${CMAKE_INSTALL_LIBDIR}
        USE_SOURCE_PERMISSIONS PATTERN smpi-leaks-watch-filter EXCLUDE)
install(TARGETS smpi-leaks-watch-filter DESTINATION ${CMAKE_INSTALL_LIBDIR}/smpi-leaks)

string(REPLACE "<module>" "$<TARGET_FILE:SmpiLeaks::module>" keep_module_by_path ${keep_module})
set_target_properties(smpi-leaks PROPERTIES EXPORT_NAME command)
set_target_properties(smpi_leaks PROPERTIES EXPORT_NAME module)
install(EXPORT SmpiLeaksTargets NAMESPACE SmpiLeaks:: DESTINATION ${package_dir})
configure_file(SmpiLeaksConfig.cmake.in SmpiLeaksConfig.cmake @ONLY)
write_basic_package_version_file(SmpiLeaksConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/SmpiLeaksConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/SmpiLeaksConfigVersion.cmake
              SmpiLeaksAddTest.cmake DESTINATION ${package_dir})

add_custom_command(
  OUTPUT smpi-leaks.1
  COMMAND ${CMAKE_COMMAND} -DLAUNCHER=$<TARGET_FILE:smpi-leaks> -DVERSION=${PROJECT_VERSION} -P
          ${CMAKE_CURRENT_SOURCE_DIR}/man-page.cmake
  DEPENDS smpi-leaks man-page.cmake smpi-leaks.1.in
  VERBATIM)
add_custom_target(man-page ALL DEPENDS smpi-leaks.1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/smpi-leaks.1 smpi-leaks-grade.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

# Laid out as in the source tree, so that the links between the pages hold.
install(DIRECTORY ${PROJECT_SOURCE_DIR}/doc ${PROJECT_SOURCE_DIR}/examples TYPE DOC PATTERN ".*" EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md TYPE DOC OPTIONAL)

include(deb.cmake)
