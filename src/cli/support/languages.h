/* The languages of source files, determined by their suffixes. */
#ifndef SMPI_LEAKS_SUPPORT_LANGUAGES_H
#define SMPI_LEAKS_SUPPORT_LANGUAGES_H

enum language : unsigned char { LANGUAGE_NONE, LANGUAGE_C, LANGUAGE_CXX, LANGUAGE_FIXED_FORTRAN, LANGUAGE_FORTRAN };

enum language language_detect_from_path(const char* path);

/* Returns the name of the compiler wrapper for `language`. */
const char* language_get_compiler(enum language language);

/* Prints the line "suffix SUFFIX" for each suffix, in lower case. */
void languages_print_suffixes(void);

#endif
