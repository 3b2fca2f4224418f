if(NOT SMPI_LEAKS_FUZZ)
  return()
endif()
if(NOT CMAKE_C_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "SMPI_LEAKS_FUZZ needs libFuzzer: configure with --preset fuzz")
endif()

set(sanitize -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
add_compile_options(${sanitize})
add_link_options(${sanitize})
add_custom_target(fuzzers)

# The test starts from seeds/NAME, and adds nothing to it. SOURCES are patterns below src/, and FLAGS are libFuzzer's.
function(add_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;FLAGS")
  list(TRANSFORM arg_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/src/)
  file(GLOB sources CONFIGURE_DEPENDS ${arg_SOURCES})
  list(FILTER sources EXCLUDE REGEX "/source_lines\.c$") # it would open the paths that an input names
  add_executable(fuzz_${name} ${name}.c ${sources})
  target_link_libraries(fuzz_${name} PRIVATE smpi_leaks_settings PkgConfig::REPORT_LIBRARIES)
  add_dependencies(fuzzers fuzz_${name})
  file(GLOB seeds CONFIGURE_DEPENDS seeds/${name}/*)
  list(JOIN seeds "," seeds)
  add_test(NAME fuzz/${name} COMMAND fuzz_${name} -seed=1 ${arg_FLAGS} -seed_inputs=${seeds})
  # GLib's slice allocator would hide errors from the sanitizer.
  set_tests_properties(fuzz/${name} PROPERTIES LABELS fuzz TIMEOUT 600 ENVIRONMENT G_SLICE=always-malloc)
endfunction()

add_fuzzer(rules SOURCES common/text_lines.c report/model/kinds.c report/suppressions/rules.c
           FLAGS -runs=100000 -max_len=256)
add_fuzzer(options SOURCES cli/support/settings.c common/*.c common/options/*.c report/model/kinds.c
           report/suppressions/rules.c FLAGS -runs=100000 -max_len=256)
add_fuzzer(json_reader SOURCES common/*.c common/options/*.c report/*/*.c FLAGS -runs=4000 -max_len=16384)
