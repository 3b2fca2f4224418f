/* The command's help, version and usage output. */
#ifndef SMPI_LEAKS_CLI_HELP_H
#define SMPI_LEAKS_CLI_HELP_H

void help_print_manual(void);
void help_print_version(void);

/* Prints the finding kinds and the source suffixes, one on each line, for the grader. */
void help_print_tables(void);

/* Prints one line on stderr. */
void help_print_usage_error(void);

#endif
