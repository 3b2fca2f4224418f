# The type map and its traversals. SimGrid's library supplies the addresses of the predefined handles.
list_sources(sources runtime/objects/datatype*.c runtime/objects/fortran_ids.c runtime/objects/object.c runtime/objects/predefined_addresses.c
             runtime/simgrid/transport_types.cpp runtime/conformance/datatypes/external32.c
             runtime/conformance/datatypes/packing.c runtime/conformance/datatypes/signature.c
             runtime/conformance/datatypes/type_maps.c)
add_unit_program(datatype_units unit type_map_test.cpp ${sources})
target_link_libraries(datatype_units PRIVATE shared_units PkgConfig::SIMGRID)
