/* Passes the data of a collective through the state that its members share, so that its transfers only take time.
 *
 * Each member stores a packed copy of its input when it starts, and fetches its output when it finishes. A block that a
 * root sends is stored at the index of its receiver, and any other at that of its sender. So this does not serve the
 * all-to-all patterns. */
#ifndef SMPI_LEAKS_COLLECTIVES_SHARED_RESULT_H
#define SMPI_LEAKS_COLLECTIVES_SHARED_RESULT_H

#include "runtime/conformance/collectives/collective.h"

struct shared_result;

/* Stores the rank's input, if it has one that is not stored yet. Does not yield. */
void shared_result_store_input(struct collective* collective);

/* Returns what is needed to fetch the rank's output later, or nullptr if it has none. */
struct shared_result* shared_result_create(struct collective* collective);

/* Whether the inputs that the output depends on are present. `result` may be nullptr, here and below. */
bool shared_result_is_ready(const struct shared_result* result);

/* Stores the output in the program's buffer, and returns an error code. */
int shared_result_fetch_output(const struct shared_result* result);

void shared_result_free(struct shared_result* result);

#endif
