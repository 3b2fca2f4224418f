# Uses each part of the CMake package.
cmake_minimum_required(VERSION 3.22)
project(user C)
enable_testing()
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
find_package(SmpiLeaks REQUIRED)
find_package(SmpiLeaks 1.0 REQUIRED)

add_executable(linked ../app.c)
target_link_options(linked PRIVATE LINKER:--as-needed)
target_link_libraries(linked PRIVATE SmpiLeaks::smpi_leaks)
smpi_leaks_add_test(NAME linked RANKS 3 COMMAND linked)

add_executable(plain ../app.c)
target_link_libraries(plain PRIVATE SmpiLeaks::smpi)
smpi_leaks_add_test(NAME by-path COMMAND $<TARGET_FILE:plain>)
smpi_leaks_add_test(NAME suppressed WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
                    OPTIONS --cfg=smpi/leaks/suppressions:known.supp COMMAND plain)

add_executable(arguments arguments.c)
target_link_libraries(arguments PRIVATE SmpiLeaks::smpi_leaks)
smpi_leaks_add_test(NAME arguments RANKS 1 COMMAND arguments "two words" "a;b" *)
