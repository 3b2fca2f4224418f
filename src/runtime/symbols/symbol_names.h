/* Converts the symbols and paths that compilers emit to their form in the source. Returned strings are interned. */
#ifndef SMPI_LEAKS_SYMBOLS_SYMBOL_NAMES_H
#define SMPI_LEAKS_SYMBOLS_SYMBOL_NAMES_H

bool symbol_names_is_mangled(const char* symbol);

/* Also removes a clone suffix such as .part.0. Returns nullptr if `symbol` is nullptr. */
const char* symbol_names_demangle_function(const char* symbol);

/* `directory` is the working directory of the compiler, or nullptr. */
const char* symbol_names_normalize_source_path(const char* file, const char* directory);

/* Whether both symbols denote one function, as MPI_Send, PMPI_Send and mpi_send_ do, or f and f.part.0. */
bool symbol_names_is_same_function(const char* first, const char* second);

/* Returns the standard name, such as "MPI_Send" for PMPI_Send, or nullptr if `symbol` is nullptr or no MPI function. */
const char* symbol_names_get_mpi_call(const char* symbol);

bool symbol_names_is_system_header(const char* path);

/* Whether `path` lies in the source tree of one of GCC's runtime libraries. */
bool symbol_names_is_runtime_source(const char* path);

/* Whether `symbol` belongs to the C++ library or the Fortran runtime. It may be nullptr. */
bool symbol_names_is_runtime_symbol(const char* symbol);

#endif
