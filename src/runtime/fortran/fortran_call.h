/* A call from Fortran, and the conversion of each of its parameters. */
#ifndef SMPI_LEAKS_FORTRAN_FORTRAN_CALL_H
#define SMPI_LEAKS_FORTRAN_FORTRAN_CALL_H

#include "runtime/intercept/call.h"

enum conversion : uint8_t {
  CONVERT_REFERENCE, /* C takes the same address */
  CONVERT_VALUE,
  CONVERT_WIDE_VALUE,
  CONVERT_ERROR_CODE,
  CONVERT_HANDLE,
  CONVERT_HANDLE_VARIABLE,
  CONVERT_NEW_HANDLE,
  CONVERT_HANDLES,
  CONVERT_NEW_HANDLES,
  CONVERT_BUFFER,
  CONVERT_SECTION,         /* a buffer that is passed by descriptor */
  CONVERT_SECTION_ADDRESS, /* the same, of which only the address matters */
  CONVERT_STATUS,
  CONVERT_WEIGHTS,
  CONVERT_INDEX,
  CONVERT_INDICES,
  CONVERT_STRING, /* without leading and trailing blanks */
  CONVERT_TEXT,   /* without trailing blanks */
  CONVERT_STRINGS,
  CONVERT_OUT_STRING,
  CONVERT_NARROW_ADDRESSES, /* default integers, for an array of MPI_Aint */
  CONVERT_OUT_NARROW_ADDRESS,
  CONVERT_OUT_TOPOLOGY,
  CONVERT_OUT_IGNORED,
  CONVERT_ATTRIBUTE_CALLBACK
};

/* Positions are those of the C parameters. */
struct fortran_signature {
  enum call_id id;
  uint8_t first_position;
  uint8_t last_position;
  bool has_error_argument;
  uint32_t conversion_mask; /* bit i is set if a parameter has the enum conversion i */
  struct fortran_parameter {
    enum conversion conversion;
    uint8_t kind; /* of a handle */
  } parameters[1 + MAX_PARAMETERS];
};

/* The arrays are indexed by position. */
struct fortran_call {
  struct call call;
  const struct fortran_signature* signature;
  machine_word arguments[1 + MAX_PARAMETERS]; /* as Fortran passes them */
  machine_word values[1 + MAX_PARAMETERS];    /* what a converted pointer points to, or the length of an array */
};

#endif
