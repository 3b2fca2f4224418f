/* The predefined handles that exist before any rank. */
#ifndef SMPI_LEAKS_HANDLES_PREDEFINED_HANDLES_H
#define SMPI_LEAKS_HANDLES_PREDEFINED_HANDLES_H

#include "report/model/kinds.h"

#include <stdint.h>

void predefined_handles_visit_all(void (*visit)(enum kind kind, uintptr_t handle));

#endif
