/* Recovers the frames that tail calls have removed from a stack. */
#ifndef SMPI_LEAKS_SYMBOLS_TAIL_CALLS_H
#define SMPI_LEAKS_SYMBOLS_TAIL_CALLS_H

#include "runtime/symbols/binary.h"

/* Code in `binary` called `called_symbol`, but the next inner frame is `target_symbol`. If exactly one chain of tail
 * calls connects them, appends its frames to `frames`, innermost first, and returns true. */
bool tail_calls_append_frames(struct binary* binary, const char* called_symbol, const char* target_symbol,
                              GArray* frames);

#endif
