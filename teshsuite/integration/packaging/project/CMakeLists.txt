# A project with no SMPI-specific code.
cmake_minimum_required(VERSION 3.22)
project(app C)
find_package(MPI REQUIRED)
add_executable(app app.c)
target_link_libraries(app PRIVATE MPI::MPI_C)
enable_testing()
add_test(NAME app COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 4 $<TARGET_FILE:app>)
