# smpi_leaks_add_test(NAME name [RANKS n] [WORKING_DIRECTORY directory] [OPTIONS option...] COMMAND program [argument...])
#
# Adds a test that runs the program, a target or a path, under smpi-leaks and fails on any finding.
function(smpi_leaks_add_test)
  cmake_parse_arguments(PARSE_ARGV 0 test "" "NAME;RANKS;WORKING_DIRECTORY" "OPTIONS;COMMAND")
  if(NOT DEFINED test_NAME OR NOT DEFINED test_COMMAND OR DEFINED test_UNPARSED_ARGUMENTS OR test_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "usage: smpi_leaks_add_test(NAME name [RANKS n] [WORKING_DIRECTORY directory] "
                        "[OPTIONS option...] COMMAND program [argument...])")
  endif()
  if(DEFINED test_RANKS)
    list(APPEND test_OPTIONS -np "${test_RANKS}")
  endif()
  if(NOT DEFINED test_WORKING_DIRECTORY)
    set(test_WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  endif()

  # Replaced in the string, since a list command would split arguments that hold a semicolon.
  list(GET test_COMMAND 0 program)
  if(TARGET "${program}")
    string(REGEX REPLACE "^[^;]+(.*)$" "$<TARGET_FILE:${program}>\\1" test_COMMAND "${test_COMMAND}")
  endif()
  add_test(NAME "${test_NAME}" COMMAND SmpiLeaks::command ${test_OPTIONS} ${test_COMMAND}
           WORKING_DIRECTORY "${test_WORKING_DIRECTORY}")
endfunction()
