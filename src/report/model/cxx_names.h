/* Converts demangled names to the spelling of C++ source code. One pass over a name keeps a stack of its open brackets
 * and commas; at each closing bracket it removes default template arguments, and after each token it replaces a known
 * suffix. A name can occur in many stacks and be a megabyte long, so results are memoized. They are interned, and
 * nullptr for nullptr. */
#ifndef SMPI_LEAKS_MODEL_CXX_NAMES_H
#define SMPI_LEAKS_MODEL_CXX_NAMES_H

/* Returns `demangled`, which must be interned, with MPI_Comm and std::string, and without the default arguments of
 * containers. Baselines store these names, so later releases must still match them. */
const char* cxx_names_simplify(const char* demangled);

/* Like cxx_names_simplify, but replaces the contents of a long name's inner brackets by "...". */
const char* cxx_names_abbreviate(const char* demangled);

/* Frees the memoized results. The next conversion initializes the tables again. */
void cxx_names_destroy(void);

#endif
