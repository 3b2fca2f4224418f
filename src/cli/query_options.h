/* The options that print information and run no program, such as --help. */
#ifndef SMPI_LEAKS_CLI_QUERY_OPTIONS_H
#define SMPI_LEAKS_CLI_QUERY_OPTIONS_H

bool is_query_option(const char* option);

/* Prints the information for `option`, and exits. A `program` other than nullptr is a fatal error, because a test
 * runner would take exit status 0 for a passed test. */
[[noreturn]] void run_query_option(const char* option, const char* program);

#endif
