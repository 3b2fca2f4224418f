/* Converts the arrays and strings of a Fortran call, which C needs as copies. */
#ifndef SMPI_LEAKS_FORTRAN_ARRAY_ARGUMENTS_H
#define SMPI_LEAKS_FORTRAN_ARRAY_ARGUMENTS_H

#include "runtime/fortran/fortran_call.h"

static constexpr uint32_t STRING_CONVERSIONS =
    1U << CONVERT_STRING | 1U << CONVERT_TEXT | 1U << CONVERT_STRINGS | 1U << CONVERT_OUT_STRING;
static constexpr uint32_t ARRAY_CONVERSIONS =
    STRING_CONVERSIONS | 1U << CONVERT_HANDLES | 1U << CONVERT_NEW_HANDLES | 1U << CONVERT_NARROW_ADDRESSES;

/* The memory of the copies. It lies on the stack, and suffices for the requests of a halo exchange. */
struct array_storage {
  size_t used_count;
  GSList* heap_blocks;
  machine_word words[56];
};

/* The scalars of `call` must be converted, and its `values` must hold the length of each string. */
void array_arguments_convert_all(struct fortran_call* call, struct array_storage* storage);

/* Stores the outputs of a call that has returned `result`, and frees the copies. */
void array_arguments_store_all(const struct fortran_call* call, struct array_storage* storage, int result);

/* Whether a call that has returned `result` has set its outputs other than its flag. */
bool array_arguments_has_output(const struct fortran_call* call, int result);

/* A call changes an input handle only to null. `variable` is written only then, since it may be a constant. */
void array_arguments_update_handle(MPI_Fint* variable, enum kind kind, const void* handle);

#endif
