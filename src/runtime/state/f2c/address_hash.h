/* The hash function of the tables that are keyed by an address. */
#ifndef SMPI_LEAKS_F2C_ADDRESS_HASH_H
#define SMPI_LEAKS_F2C_ADDRESS_HASH_H

#include <stdint.h>

/* Maps adjacent objects to adjacent buckets, which avoids cache misses. The result is the sum of `address` shifted
 * right by 4, 12 and 20 bits; the last two terms distribute page-aligned objects. */
static inline uint32_t hash_address(uintptr_t address)
{
  return (uint32_t)((uint64_t)address * 0x10101 >> 20);
}

#endif
