#include "runtime/conformance/io/access_forms.h"

#define DIRECTION_FORMS(direction)                                                                                     \
  [CALL_File_##direction##_at] = {POSITION_EXPLICIT}, [CALL_File_i##direction##_at] = {POSITION_EXPLICIT},             \
  [CALL_File_##direction] = {POSITION_INDIVIDUAL}, [CALL_File_i##direction] = {POSITION_INDIVIDUAL},                   \
  [CALL_File_##direction##_shared] = {POSITION_SHARED}, [CALL_File_i##direction##_shared] = {POSITION_SHARED},         \
  [CALL_File_i##direction##_at_all] = {POSITION_EXPLICIT, true},                                                       \
  [CALL_File_i##direction##_all] = {POSITION_INDIVIDUAL, true},                                                        \
  COLLECTIVE_FORMS(direction##_at_all, POSITION_EXPLICIT), COLLECTIVE_FORMS(direction##_all, POSITION_INDIVIDUAL),     \
  COLLECTIVE_FORMS(direction##_ordered, POSITION_SHARED)

#define COLLECTIVE_FORMS(name, positioning)                                                                            \
  [CALL_File_##name] = {positioning, true},                                                                            \
  [CALL_File_##name##_begin] = {positioning, true, true, CALL_File_##name##_end}

const struct access_form access_forms[CALL_COUNT] = {DIRECTION_FORMS(read), DIRECTION_FORMS(write)};
