#include "runtime/conformance/io/io.h"

#include "runtime/conformance/io/file_access.h"
#include "runtime/conformance/io/file_lifetime.h"
#include "runtime/conformance/io/file_pointers.h"
#include "runtime/conformance/io/file_properties.h"
#include "runtime/conformance/io/file_timing.h"
#include "runtime/conformance/io/storage.h"
#include "runtime/conformance/io/view_calls.h"

void io_init(int rank_count)
{
  simulated_storage_init();
  file_timing_init(rank_count);
  file_lifetime_init();
  file_properties_init();
  view_calls_init();
  file_pointers_init();
  file_access_init();
}

void io_destroy(void)
{
  file_lifetime_destroy();
  file_timing_destroy();
  simulated_storage_destroy();
}
