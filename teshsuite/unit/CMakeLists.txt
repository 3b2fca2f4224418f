include(GoogleTest)
find_package(GTest REQUIRED)
set(source ${PROJECT_SOURCE_DIR}/src)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# The tests themselves compile much faster unoptimised. The product's headers are C, which is not quite C++.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-O0;-Wno-pedantic>")
add_compile_options(-UNDEBUG)
if(SMPI_LEAKS_SANITIZE)
  set(sanitize -fsanitize=${SMPI_LEAKS_SANITIZE} -fno-sanitize-recover=all)
  add_compile_options(${sanitize})
  add_link_options(${sanitize})
endif()

# The compiler's runtime libraries may lie outside the loader's search path.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.so OUTPUT_VARIABLE cxx_runtime
                OUTPUT_STRIP_TRAILING_WHITESPACE)
file(REAL_PATH ${cxx_runtime} cxx_runtime)
cmake_path(GET cxx_runtime PARENT_PATH cxx_runtime_directory)
add_link_options(LINKER:-rpath,${cxx_runtime_directory})

add_custom_target(unit_tests)
function(add_unit_program name prefix)
  add_executable(${name} ${ARGN})
  add_dependencies(unit_tests ${name})
  gtest_discover_tests(${name} TEST_PREFIX ${prefix}/ DISCOVERY_MODE PRE_TEST PROPERTIES LABELS unit TIMEOUT 300)
endfunction()

# Finds the product's files, given patterns below src/.
function(list_sources variable)
  list(TRANSFORM ARGN PREPEND ${source}/)
  file(GLOB found CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${found} PARENT_SCOPE)
endfunction()

list_sources(lookup_sources runtime/state/f2c/*.c)
list_sources(shared_sources common/*.c runtime/state/bytes/*.c runtime/state/f2c/*.c runtime/state/address_set.c common/options/*.c runtime/arch/${processor}/processor.c
             report/*/*.c runtime/stacktrace/fault_guard.c)
add_library(shared_units STATIC ${shared_sources} fake_pool.cpp)
target_link_libraries(shared_units PUBLIC smpi_leaks_settings PkgConfig::REPORT_LIBRARIES GTest::gtest_main)

# The checks, with a stand-in for SimGrid and for the stacks.
file(GLOB check_tests CONFIGURE_DEPENDS checks/*.cpp)
list_sources(check_sources runtime/state/call_context.c runtime/state/ranks.c runtime/state/global_lock.c runtime/state/run_state.c runtime/checks/handles/*.c runtime/state/*block*.c runtime/checks/buffers/*.c runtime/checks/messages/*.c runtime/checks/operations/*.c runtime/checks/rma/*.c
             runtime/checks/access/shadow_memory.c runtime/objects/predefined_addresses.c runtime/objects/window.c)
list(FILTER check_sources EXCLUDE REGEX handle_reachability)
add_unit_program(check_units unit ${check_tests} ${check_sources})
target_link_libraries(check_units PRIVATE shared_units PkgConfig::SIMGRID)

file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
list_sources(product_sources cli/explore/input_relay.c cli/support/settings.c runtime/checks/handles/quarantine.c runtime/loader/image.c runtime/loader/objects.c
             runtime/arch/${processor}/[isu]*.c runtime/stacktrace/[arsu]*.c runtime/symbols/*.c)

add_library(fake_simgrid SHARED fake_simgrid.c)
target_link_libraries(fake_simgrid PRIVATE smpi_leaks_settings)

add_unit_program(units unit ${tests} ${product_sources})
# libgcc_s precedes libunwind, which would otherwise take over GoogleTest's exceptions.
target_link_options(units PRIVATE -pie LINKER:--push-state,--no-as-needed,-lgcc_s,--pop-state)
target_link_libraries(units PRIVATE shared_units fake_simgrid PkgConfig::STACK_LIBRARIES PkgConfig::ELF)

add_subdirectory(datatypes)
add_subdirectory(communicators)
add_subdirectory(intercept)
add_subdirectory(lifecycle)
add_subdirectory(pipeline)
add_subdirectory(state)

function(add_frames name)
  add_library(${name} OBJECT frames.c)
  target_compile_definitions(${name} PRIVATE FRAMES=${name})
  target_compile_options(${name} PRIVATE -g -Wno-vla ${ARGN})
  target_link_libraries(units PRIVATE ${name})
endfunction()
add_frames(unoptimized_frames -O0)
add_frames(optimized_frames -O2 -fomit-frame-pointer)

# A long has 32 bits there, so the lookup's 64-bit words show a wrong shift. GCC 16 compiles the lookup. It may lack a
# 32-bit C++ library, so the system's g++ compiles and links the test.
if(processor STREQUAL "x86_64" AND NOT SMPI_LEAKS_FUZZ)
  find_path(GOOGLETEST_SOURCE src/gtest-all.cc PATHS /usr/src/googletest/googletest REQUIRED)
  find_program(MULTILIB_CXX_COMPILER g++ HINTS /usr/bin REQUIRED DOC "A C++ compiler that can link with -m32")
  add_library(lookup_32_bit OBJECT ${lookup_sources})
  target_include_directories(lookup_32_bit PRIVATE ${source})
  target_compile_definitions(lookup_32_bit PRIVATE _GNU_SOURCE)
  target_compile_options(lookup_32_bit PRIVATE -m32)
  set(compile_32_bit ${MULTILIB_CXX_COMPILER} -m32 -std=gnu++23 ${sanitize} -I${source} -I${GOOGLETEST_SOURCE}
                     -I${GOOGLETEST_SOURCE}/include)
  add_custom_command(
    OUTPUT googletest_32_bit.o
    COMMAND ${compile_32_bit} -r -nostdlib -fno-sanitize=all ${GOOGLETEST_SOURCE}/src/gtest-all.cc
            ${GOOGLETEST_SOURCE}/src/gtest_main.cc -o googletest_32_bit.o
    VERBATIM)
  add_custom_command(
    OUTPUT lookup_test_32_bit
    COMMAND ${compile_32_bit} ${CMAKE_CURRENT_SOURCE_DIR}/lookup_test.cpp googletest_32_bit.o
            $<TARGET_OBJECTS:lookup_32_bit> -o lookup_test_32_bit
    DEPENDS lookup_test.cpp googletest_32_bit.o lookup_32_bit $<TARGET_OBJECTS:lookup_32_bit>
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(units_32_bit ALL DEPENDS lookup_test_32_bit)
  add_dependencies(unit_tests units_32_bit)
  add_test(NAME unit-32-bit/lookup COMMAND ${CMAKE_CURRENT_BINARY_DIR}/lookup_test_32_bit)
  set_tests_properties(unit-32-bit/lookup PROPERTIES LABELS unit TIMEOUT 300)
endif()
