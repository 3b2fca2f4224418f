/* How each data access call of MPI-IO positions and coordinates its access. */
#ifndef SMPI_LEAKS_IO_ACCESS_FORMS_H
#define SMPI_LEAKS_IO_ACCESS_FORMS_H

#include "runtime/intercept/call_table.h"

enum access_positioning : uint8_t { POSITION_NO_ACCESS, POSITION_EXPLICIT, POSITION_INDIVIDUAL, POSITION_SHARED };

struct access_form {
  enum access_positioning positioning;
  bool is_collective;
  bool is_split;
  enum call_id end_call; /* if `is_split` */
};

/* By call id. The calls that end a split collective are no access. */
extern const struct access_form access_forms[CALL_COUNT];

#endif
