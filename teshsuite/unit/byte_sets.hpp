/* A reference model of byte_set, which stores each byte individually. */
#ifndef SMPI_LEAKS_BYTE_SETS_HPP
#define SMPI_LEAKS_BYTE_SETS_HPP

#include "rng.hpp"

#include <algorithm>
#include <glib.h>
#include <set>

extern "C" {
#include "runtime/state/bytes/interval_tree.h"
}

using Bytes = std::set<int64_t>;

inline Bytes expand_bytes(const strided_range& blocks)
{
  Bytes bytes;
  for (int64_t block = 0; block < blocks.count; block++) {
    for (int64_t byte = 0; byte < blocks.length; byte++)
      bytes.insert(blocks.start + block * blocks.stride + byte);
  }
  return bytes;
}

inline Bytes expand_bytes(const byte_set& set)
{
  Bytes bytes;
  BYTE_SET_FOR_EACH (cursor, &set)
    bytes.merge(expand_bytes(cursor.range));
  return bytes;
}

inline void add_shifted(Bytes& bytes, const Bytes& added, int64_t shift)
{
  for (int64_t byte : added)
    bytes.insert(byte + shift);
}

inline bool has_common_byte(const Bytes& first, const Bytes& second)
{
  return std::any_of(first.begin(), first.end(), [&](int64_t byte) { return second.contains(byte); });
}

/* An interval and its reference model. The destructor frees the list of ranges, which byte_set_reset would retain. */
struct ModelledInterval : interval {
  Bytes model;

  ModelledInterval() : interval{} { byte_set_reset(&bytes); }
  ModelledInterval(const ModelledInterval&) = delete;
  ModelledInterval& operator=(const ModelledInterval&) = delete;
  ~ModelledInterval() { byte_set_clear(&bytes); }

  void add(const strided_range& range)
  {
    byte_set_add(&bytes, range);
    model.merge(expand_bytes(range));
  }
};

#endif
