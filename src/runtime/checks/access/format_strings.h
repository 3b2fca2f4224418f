/* Checks the memory that the printf and scanf families access through their variable arguments. */
#ifndef SMPI_LEAKS_ACCESS_FORMAT_STRINGS_H
#define SMPI_LEAKS_ACCESS_FORMAT_STRINGS_H

#include "runtime/checks/access/accesses.h"

void format_strings_check_printf(struct access_site site, const char* format, va_list* arguments);

/* `assigned_count` is the result of the call. */
void format_strings_check_scanf(struct access_site site, const char* format, va_list* arguments, int assigned_count);

#endif
