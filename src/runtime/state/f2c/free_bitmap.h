/* Allocates the indexes of an array, with one bit for each. A stack of the words that have a clear bit makes allocation
 * and deallocation constant-time. */
#ifndef SMPI_LEAKS_F2C_FREE_BITMAP_H
#define SMPI_LEAKS_F2C_FREE_BITMAP_H

#include <stdint.h>

static constexpr uint32_t BITMAP_WORD_BITS = 64;

/* A zeroed struct is a bitmap of capacity 0. */
struct free_bitmap {
  uint64_t* words;           /* a set bit is allocated */
  uint32_t* available_words; /* the stack of the indexes of the words that have a clear bit */
  uint32_t available_count;
  uint32_t word_count;
};

/* Grows `bitmap` to `capacity` bits, a multiple of BITMAP_WORD_BITS. Returns false if memory allocation fails. */
bool free_bitmap_reserve_bits(struct free_bitmap* bitmap, uint32_t capacity);
void free_bitmap_destroy(struct free_bitmap* bitmap);

static inline bool free_bitmap_is_full(const struct free_bitmap* bitmap)
{
  return bitmap->available_count == 0;
}

/* Sets a clear bit, and returns its index. `bitmap` must not be full. */
uint32_t free_bitmap_allocate_bit(struct free_bitmap* bitmap);
void free_bitmap_free_bit(struct free_bitmap* bitmap, uint32_t bit);

/* Returns the index of the first allocated bit after `bit`, or 0. */
uint32_t free_bitmap_find_next_allocated(const struct free_bitmap* bitmap, uint32_t bit);

#endif
