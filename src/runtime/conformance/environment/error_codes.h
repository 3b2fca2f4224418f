/* Error classes, codes and their strings. Each predefined code is its own class. A rank numbers those that it adds
 * consecutively, after MPI_ERR_LASTCODE. */
#ifndef SMPI_LEAKS_ENVIRONMENT_ERROR_CODES_H
#define SMPI_LEAKS_ENVIRONMENT_ERROR_CODES_H

void error_codes_init(int rank_count);
void error_codes_destroy(void);

/* These concern the calling rank. Outside a rank they know only the predefined codes. */
bool error_codes_is_valid(int error_code);

/* Returns the name of a predefined code, the string of an added one, or nullptr if `error_code` is invalid. */
const char* error_codes_get_string(int error_code);

/* Returns the value of the attribute MPI_LASTUSEDCODE. */
int* error_codes_get_last_used(void);

/* MPI_Error_class and MPI_Error_string. */
int error_codes_query_class(int error_code, int* error_class);
int error_codes_query_string(int error_code, char* string, int* length);

#endif
