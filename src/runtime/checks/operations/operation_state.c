#include "runtime/checks/operations/operation_state.h"

struct operation_state operation_state;
