/* The source frames of one return address in the application, and the classification of its code. */
#ifndef SMPI_LEAKS_SYMBOLS_SITE_INFO_H
#define SMPI_LEAKS_SYMBOLS_SITE_INFO_H

#include "report/model/trace.h"
#include "runtime/stacktrace/stack_types.h"
#include "runtime/symbols/binary.h"

struct site_info {
  struct return_site site;
  struct binary* binary;
  const char* function; /* the symbol that contains the call, or nullptr */
  const char* callee;   /* the symbol that it calls, or nullptr */
  bool is_unoptimized;
  bool has_user_frame;
  guint frame_count;     /* at least 1 */
  struct frame frames[]; /* innermost first */
};

/* Reads the debug information on the first call for `site`, so it must run on the auxiliary stack. */
const struct site_info* site_info_get(struct return_site site);

/* Whether `frame` comes from a system header. If it has no source file, the function of `info` decides. */
bool site_info_is_system_frame(const struct site_info* info, const struct frame* frame);

bool site_info_is_operator_new(const struct site_info* info);

/* Whether the code belongs to a language runtime that is statically linked into the object. */
bool site_info_is_static_runtime(const struct site_info* info);

/* Whether the code is a PLT entry or part of the watch runtime. Only a signal produces a stack that starts there. */
bool site_info_is_generated_code(const struct site_info* info);

/* The next two form the frame_classifier, and may be called from any stack. */

/* Whether any frame at `site` does not come from a system header. */
bool site_info_is_user_code(struct return_site site);

/* Whether the function at `site` has a name of the C++ library. It uses only the symbol table. */
bool site_info_is_runtime_template(struct return_site site);

#endif
