/* The observers that the rows of calls.def name. */
#ifndef SMPI_LEAKS_INTERCEPT_OBSERVERS_H
#define SMPI_LEAKS_INTERCEPT_OBSERVERS_H

struct call;

/* The checks of a call other than those of its handle parameters. Either member may be nullptr. */
struct observer {
  void (*before)(struct call* call);
  void (*after)(struct call* call); /* also runs when the call has failed; neither does if its arguments are invalid */
};

#define CALL(name, observer_name, ...) extern const struct observer observer_##observer_name;
#include "runtime/intercept/calls.def"
#undef CALL

#endif
