/* The kinds of finding. */
#ifndef SMPI_LEAKS_MODEL_KINDS_H
#define SMPI_LEAKS_MODEL_KINDS_H

enum kind {
#define KIND(id, ...) KIND_##id,
#include "report/model/kinds.def"
#undef KIND
  KIND_COUNT,
  HANDLE_KIND_COUNT = KIND_HEAP
};

enum family {
  FAMILY_HANDLE,
  FAMILY_HEAP,
  FAMILY_MESSAGE,
  FAMILY_BUFFER,
  FAMILY_MISUSE,
  FAMILY_MEMORY,
  FAMILY_EPOCH,
  FAMILY_INVALID_FREE,
  FAMILY_COUNT
};

struct kind_row {
  const char* name;
  enum family family;
  const char* c_type;
  const char* singular;
  const char* plural;
  const char* fix;
  const char* why;
};

extern const struct kind_row kinds[KIND_COUNT];

#endif
