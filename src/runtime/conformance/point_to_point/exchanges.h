/* The calls that send and receive at once. */
#ifndef SMPI_LEAKS_POINT_TO_POINT_EXCHANGES_H
#define SMPI_LEAKS_POINT_TO_POINT_EXCHANGES_H

#include "runtime/conformance/requests/engine.h"
#include "runtime/intercept/pipeline.h"

void exchanges_install_calls(void);

/* Runs such a `call` with a send in `mode`. */
call_result exchanges_run_call(const struct call* call, enum transfer_mode mode);

/* Posts only the send of `call`, in synchronous mode, and stores a reference to its request. Returns an error code if
 * either side is invalid. */
int exchanges_post_synchronous_send(const struct call* call, struct request** send);

#endif
