/* Identifiers of findings that are stable across edits and rebuilds, so that code review tools can track them. */
#ifndef SMPI_LEAKS_MODEL_FINGERPRINTS_H
#define SMPI_LEAKS_MODEL_FINGERPRINTS_H

#include "report/model/finding.h"

void fingerprints_assign(GPtrArray* findings);

#endif
