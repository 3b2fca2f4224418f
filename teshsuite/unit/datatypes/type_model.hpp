/* Random datatypes with their reference model, which is the standard's type map with every entry listed. */
#ifndef SMPI_LEAKS_TYPE_MODEL_HPP
#define SMPI_LEAKS_TYPE_MODEL_HPP

#include "../byte_sets.hpp"

#include <memory>
#include <smpi/smpi.h>
#include <vector>

extern "C" {
#include "runtime/objects/datatype_builder.h"
}

using TypeReference = std::shared_ptr<datatype>;

inline TypeReference adopt_type(datatype* type)
{
  return {type, object_unref};
}

inline TypeReference get_named_type(MPI_Datatype handle)
{
  return adopt_type(static_cast<datatype*>(object_ref(datatype_from_handle(handle))));
}

/* All the displacements that may determine one bound. */
struct BoundCandidates {
  Bytes of_entries;
  Bytes of_markers;

  Bytes get_candidates() const
  {
    if (!of_markers.empty())
      return of_markers;
    return of_entries.empty() ? Bytes{0} : of_entries;
  }

  void add(const BoundCandidates& other, int64_t shift)
  {
    add_shifted(of_entries, other.of_entries, shift);
    add_shifted(of_markers, other.of_markers, shift);
  }
};

struct ModelledType {
  TypeReference actual;
  std::vector<int64_t> bytes;       /* the displacement of each packed byte */
  std::vector<int64_t> basic_sizes; /* the signature */
  BoundCandidates lower;
  BoundCandidates upper;
  int64_t alignment = 1;

  int64_t get_lower_bound() const { return *lower.get_candidates().begin(); }
  int64_t get_upper_bound() const { return *upper.get_candidates().rbegin(); }
  int64_t get_extent() const { return get_upper_bound() - get_lower_bound(); }

  void add_block(const ModelledType& element, int64_t displacement, int64_t length)
  {
    for (int64_t i = 0; i < length; i++) {
      int64_t shift = displacement + i * element.get_extent();
      for (int64_t byte : element.bytes)
        bytes.push_back(byte + shift);
      basic_sizes.insert(basic_sizes.end(), element.basic_sizes.begin(), element.basic_sizes.end());
      lower.add(element.lower, shift);
      upper.add(element.upper, shift);
      alignment = std::max(alignment, element.alignment);
    }
  }
};

class TypeGenerator
{
public:
  explicit TypeGenerator(Rng& random) : rng(random) {}

  ModelledType create_type(int depth)
  {
    if (depth == 0)
      return create_basic_type();
    ModelledType type;
    if (rng.draw_one_in(3))
      type = create_struct(depth);
    else
      type = rng.draw_one_in(2) ? create_strided(create_type(depth - 1)) : create_indexed(create_type(depth - 1));
    if (rng.draw_one_in(4)) {
      int lower = rng.draw_between(-8, 8);
      int extent = rng.draw_between(-8, 40);
      datatype_set_bounds(type.actual.get(), lower, extent);
      type.lower.of_markers = {lower};
      type.upper.of_markers = {lower + extent};
    }
    return type;
  }

private:
  Rng& rng;

  int draw_count() { return rng.draw_one_in(12) ? 0 : rng.draw_between(1, 3); }

  ModelledType create_basic_type()
  {
    const MPI_Datatype handles[] = {MPI_INT8_T, MPI_INT16_T, MPI_INT32_T, MPI_DOUBLE};
    int index = rng.draw_between(0, 3);
    int size = 1 << index;
    Bytes bytes = expand_bytes(strided_range{0, size, 0, 1});
    return {get_named_type(handles[index]), {bytes.begin(), bytes.end()}, {size}, {{0}, {}}, {{size}, {}}, size};
  }

  ModelledType create_marker()
  {
    bool is_lower = rng.draw_one_in(2);
    ModelledType type{get_named_type(is_lower ? MPI_LB : MPI_UB), {}, {}, {{0}, {}}, {{0}, {}}};
    (is_lower ? type.lower : type.upper).of_markers = {0};
    return type;
  }

  ModelledType create_strided(const ModelledType& element)
  {
    bool in_elements = rng.draw_one_in(2);
    int limit = in_elements ? 4 : 40;
    strided_blocks blocks{rng.draw_between(-limit, limit), draw_count(), draw_count(), rng.draw_between(-limit, limit),
                          in_elements};
    ModelledType type{adopt_type(datatype_create_strided(element.actual.get(), blocks))};
    for (int64_t i = 0; i < blocks.count; i++)
      type.add_block(element, (blocks.start + i * blocks.stride) * (in_elements ? element.get_extent() : 1),
                     blocks.length);
    return type;
  }

  ModelledType create_indexed(const ModelledType& element)
  {
    ModelledType type;
    std::vector<int> lengths;
    std::vector<int> displacements;
    for (int remaining_count = draw_count(), next = 0; remaining_count > 0; remaining_count--) {
      displacements.push_back(rng.draw_one_in(2) ? next : rng.draw_between(-6, 6));
      lengths.push_back(draw_count());
      next = displacements.back() + lengths.back();
      type.add_block(element, displacements.back() * element.get_extent(), lengths.back());
    }
    block_list list{static_cast<int>(lengths.size()),
                    lengths.data(),
                    0,
                    displacements.data(),
                    nullptr,
                    nullptr,
                    element.actual.get()};
    type.actual = adopt_type(datatype_create_listed(&list));
    return type;
  }

  ModelledType create_struct(int depth)
  {
    ModelledType type;
    std::vector<TypeReference> references;
    std::vector<datatype*> elements;
    std::vector<int> lengths;
    std::vector<MPI_Aint> displacements;
    for (int remaining_count = draw_count(); remaining_count > 0; remaining_count--) {
      ModelledType element = rng.draw_one_in(6) ? create_marker() : create_type(rng.draw_between(0, depth - 1));
      bool is_adjacent = !type.bytes.empty() && rng.draw_one_in(2);
      displacements.push_back(is_adjacent ? type.bytes.back() + 1 : rng.draw_between(-40, 40));
      lengths.push_back(draw_count());
      references.push_back(element.actual);
      elements.push_back(element.actual.get());
      type.add_block(element, displacements.back(), lengths.back());
    }
    block_list list{
        static_cast<int>(lengths.size()), lengths.data(), 0, nullptr, displacements.data(), elements.data()};
    type.actual = adopt_type(datatype_create_listed(&list));
    while (type.upper.of_markers.empty() && type.get_extent() % type.alignment != 0)
      type.upper.of_entries.insert(type.get_upper_bound() + 1);
    return type;
  }
};

#endif
