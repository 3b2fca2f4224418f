set(module_directory ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR})
set(test_environment
    PATH=path_list_prepend:${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR}
    PATH=path_list_prepend:${CMAKE_CURRENT_SOURCE_DIR}/support
    PYTHONPATH=set:${CMAKE_CURRENT_SOURCE_DIR}/support
    PYTHONDONTWRITEBYTECODE=set:1
    LC_ALL=set:C.UTF-8
    SMPI_LEAKS_OPTIONS=unset:
    SMPI_LEAKS_CC=unset:
    SMPI_LEAKS_CXX=unset:
    XDG_CACHE_HOME=set:${PROJECT_BINARY_DIR}/cache
    SMPI_LEAKS_SOURCE=set:${PROJECT_SOURCE_DIR}
    SMPI_LEAKS_BUILD=set:${PROJECT_BINARY_DIR}
    SMPI_LEAKS_WATCH_DIRECTORY=set:${module_directory}/smpi-leaks
    SMPI_INCLUDE=set:${SIMGRID_INCLUDEDIR}/smpi
    "SMPI_LEAKS_LINK_FLAGS=set:-I${PROJECT_SOURCE_DIR}/include -L${module_directory} -Wl,-rpath,${module_directory} -Wl,--no-as-needed -lsmpi-leaks"
)
# The tests use the compilers on PATH, which the system's older ones must not precede.
if(NOT SIMGRID_BIN_DIR MATCHES "^(/usr)?/bin$")
  list(PREPEND test_environment PATH=path_list_prepend:${SIMGRID_BIN_DIR})
endif()

# A test that finds smpi-leaks, smpirun and the helpers of support/ on its PATH.
function(add_product_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT_MODIFICATION "${test_environment}" SKIP_RETURN_CODE 77 TIMEOUT 900)
endfunction()

# One test for each file that matches the patterns, named by its path below teshsuite/, or below the source directory.
function(add_test_per_file runner)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
  foreach(file IN LISTS files)
    string(REPLACE "../" "" name ${file})
    add_product_test(${name} ${runner} ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  endforeach()
endfunction()

# Debian's own Python sees Debian's modules.
find_program(PYTHON python3 HINTS /usr/bin REQUIRED)

add_test_per_file("${PYTHON};${CMAKE_CURRENT_SOURCE_DIR}/support/labelled.py" cases/*.c cases/*.cpp cases/*.f90)
add_test_per_file(${CMAKE_CURRENT_SOURCE_DIR}/support/run-transcript integration/*/*.tesh ../examples/*/*.tesh)
add_test_per_file(${PYTHON} generated/*/test_*.py integration/*/test_*.py project/test_*.py)
if(SMPI_LEAKS_ASSERT)
  # The module imports __assert_fail only if NDEBUG was undefined for its sources.
  add_test(NAME project/assertions-enabled COMMAND ${CMAKE_NM} --dynamic --undefined-only
                                                   ${module_directory}/libsmpi-leaks.so)
  set_tests_properties(project/assertions-enabled PROPERTIES PASS_REGULAR_EXPRESSION " __assert_fail")
endif()
add_executable(rewrite integration/report/rewrite.c)
target_link_libraries(rewrite PRIVATE smpi_leaks_report)
add_subdirectory(unit)
add_subdirectory(fuzz)
