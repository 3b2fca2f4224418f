# The call table and the dispatch of calls, without any stage.
list_sources(sources runtime/intercept/call_table.c runtime/intercept/pipeline.c)
add_unit_program(intercept_units unit pipeline_test.cpp ${sources})
target_link_libraries(intercept_units PRIVATE shared_units PkgConfig::SIMGRID)
