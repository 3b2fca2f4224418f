/* Prevents SimGrid from copying a message into a stack frame that has returned, where it would overwrite variables or
 * return addresses of the application or of SMPI. The first call of delivery_filter_add creates the state and rebinds
 * SimGrid's memcpy, which then skips each copy to a registered address. */
#ifndef SMPI_LEAKS_DELIVERY_FILTER_H
#define SMPI_LEAKS_DELIVERY_FILTER_H

#include <stdint.h>

/* Skips the next delivery to `destination`, unless delivery_filter_remove is called for `operation` first. */
void delivery_filter_add(const void* operation, uintptr_t destination);
void delivery_filter_remove(const void* operation);

/* Frees the state. The hook stays installed, and skips no copy. */
void delivery_filter_destroy(void);

#endif
