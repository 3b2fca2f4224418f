list_sources(sources runtime/conformance/topology/balanced_factors.c)
add_unit_program(communicator_units unit balanced_factors_test.cpp ${sources})
target_link_libraries(communicator_units PRIVATE smpi_leaks_settings GTest::gtest_main)
