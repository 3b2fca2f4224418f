/* A symbolized stack. Its strings are interned, so equal strings have equal addresses. */
#ifndef SMPI_LEAKS_MODEL_TRACE_H
#define SMPI_LEAKS_MODEL_TRACE_H

#include <stdint.h>

struct frame {
  const char* function; /* nullptr in a stripped object */
  const char* file;     /* nullptr without debug information */
  const char* object;
  int64_t built_at; /* of the object, in seconds; 0 if unknown */
  uint32_t offset;  /* in the object */
  int line;
  bool is_caller; /* the call was a tail call in a function that this line called */
  bool is_fortran_program;
  const char* object_path;
};

struct trace {
  const char* call;
  uint32_t length;
  struct frame* frames; /* innermost first, starting at the user's own code */

  /* Reports do not show the following frames, but suppression rules match them. */
  uint32_t header_count;
  struct frame* header_frames; /* code from system headers that the user's innermost frame called */
  uint32_t system_count;
  struct frame* system_frames; /* frames of system libraries, anywhere in the stack */

  bool is_runtime_internal; /* a statically linked language runtime made the call for its own use */
};

/* Whether the innermost frame of `trace` lies in a Fortran source. */
bool trace_is_fortran(const struct trace* trace);

#endif
