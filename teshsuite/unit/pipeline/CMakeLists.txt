# The scheduler and the completion engine, with a fake SMPI. SimGrid's library supplies only predefined handles.
list_sources(
  sources runtime/checks/handles/handle_table.c runtime/checks/messages/collective_tracker.c
  runtime/checks/messages/comm_key.c runtime/conformance/requests/*.c runtime/intercept/call.c
  runtime/intercept/call_table.c runtime/intercept/pipeline.c runtime/objects/object.c runtime/scheduler/*.c
  runtime/state/global_lock.c)
list(FILTER sources EXCLUDE REGEX "time_calls")
file(GLOB tests CONFIGURE_DEPENDS *.c *.cpp)
add_unit_program(pipeline_units unit ${tests} ${sources})
target_link_libraries(pipeline_units PRIVATE shared_units PkgConfig::SIMGRID)
