#include "runtime/conformance/environment/errors.h"

#include "runtime/intercept/call_errors.h"

int errors_describe_error(int error_class, const char* format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  call_errors_record_description(error_class, format, arguments);
  va_end(arguments);
  return error_class;
}

void errors_set_owner(void* object)
{
  call_errors_record_owner(object);
}
