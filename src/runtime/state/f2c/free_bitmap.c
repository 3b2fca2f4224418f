#include "runtime/state/f2c/free_bitmap.h"

#include "runtime/state/f2c/resize_array.h"

static uint64_t get_bit_mask(uint32_t bit)
{
  return UINT64_C(1) << (bit % BITMAP_WORD_BITS);
}

bool free_bitmap_reserve_bits(struct free_bitmap* bitmap, uint32_t capacity)
{
  uint32_t word_count = capacity / BITMAP_WORD_BITS;
  if (!RESIZE(bitmap->words, word_count) || !RESIZE(bitmap->available_words, word_count))
    return false;
  /* The lowest index is pushed last, so that bits are allocated in ascending order. */
  for (uint32_t word_index = word_count; word_index-- > bitmap->word_count;) {
    bitmap->words[word_index] = 0;
    bitmap->available_words[bitmap->available_count++] = word_index;
  }
  bitmap->word_count = word_count;
  return true;
}

void free_bitmap_destroy(struct free_bitmap* bitmap)
{
  free(bitmap->words);
  free(bitmap->available_words);
  *bitmap = (struct free_bitmap){};
}

uint32_t free_bitmap_allocate_bit(struct free_bitmap* bitmap)
{
  uint32_t word_index = bitmap->available_words[bitmap->available_count - 1];
  uint32_t bit = word_index * BITMAP_WORD_BITS + (uint32_t)__builtin_ctzll(~bitmap->words[word_index]);
  bitmap->words[word_index] |= get_bit_mask(bit);
  if (bitmap->words[word_index] == UINT64_MAX)
    bitmap->available_count--;
  return bit;
}

void free_bitmap_free_bit(struct free_bitmap* bitmap, uint32_t bit)
{
  uint32_t word_index = bit / BITMAP_WORD_BITS;
  if (bitmap->words[word_index] == UINT64_MAX)
    bitmap->available_words[bitmap->available_count++] = word_index;
  bitmap->words[word_index] &= ~get_bit_mask(bit);
}

uint32_t free_bitmap_find_next_allocated(const struct free_bitmap* bitmap, uint32_t bit)
{
  uint64_t mask = ~(get_bit_mask(bit + 1) - 1);
  for (uint32_t word_index = (bit + 1) / BITMAP_WORD_BITS; word_index < bitmap->word_count;
       word_index++, mask = UINT64_MAX) {
    uint64_t allocated_bits = bitmap->words[word_index] & mask;
    if (allocated_bits != 0)
      return word_index * BITMAP_WORD_BITS + (uint32_t)__builtin_ctzll(allocated_bits);
  }
  return 0;
}
