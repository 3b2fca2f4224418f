#include "type_model.hpp"

#include <climits>
#include <gtest/gtest.h>
#include <numeric>

extern "C" {
#include "common/mpi/constants.h"
#include "runtime/conformance/datatypes/external32.h"
#include "runtime/conformance/datatypes/packing.h"
#include "runtime/conformance/datatypes/signature.h"
#include "runtime/conformance/datatypes/type_maps.h"
#include "runtime/objects/datatype_bytes.h"
}

namespace
{

using Memory = std::vector<unsigned char>;
using Displacements = std::vector<int64_t>;

constexpr int ELEMENT_COUNT = 3;

/* A random type, an array of it, and a range of that array's packed bytes. */
struct Sample {
  Rng rng;
  ModelledType type = TypeGenerator(rng).create_type(3);
  ModelledType array;
  int64_t origin; /* the offset of the array in its memory */
  int64_t offset;
  Displacements range;

  explicit Sample(unsigned seed) : rng(seed)
  {
    array.add_block(type, 0, ELEMENT_COUNT);
    origin = array.bytes.empty() ? 0 : -std::ranges::min(array.bytes);
    int size = static_cast<int>(array.bytes.size());
    offset = rng.draw_one_in(3) ? 0 : rng.draw_between(0, size);
    int64_t end = rng.draw_one_in(3) ? size : rng.draw_between(static_cast<int>(offset), size);
    range.assign(array.bytes.begin() + offset, array.bytes.begin() + end);
  }

  Memory draw_memory(size_t size)
  {
    Memory memory(size);
    std::ranges::generate(memory, [&] { return rng.draw_between(0, UCHAR_MAX); });
    return memory;
  }

  /* Its gaps are zero. */
  Memory draw_buffer()
  {
    Memory memory(array.bytes.empty() ? 0 : origin + std::ranges::max(array.bytes) + 1);
    for (int64_t displacement : array.bytes)
      memory[origin + displacement] = static_cast<unsigned char>(rng.draw_between(1, UCHAR_MAX));
    return memory;
  }

  typed_buffer get_buffer(Memory& memory) const
  {
    return {reinterpret_cast<char*>(reinterpret_cast<uintptr_t>(memory.data()) + origin), ELEMENT_COUNT,
            type.actual.get()};
  }
};

template <class Check> void check_samples(Check check)
{
  for (unsigned seed = 0; seed < 1500 && !testing::Test::HasFailure(); seed++) {
    SCOPED_TRACE(seed);
    Sample sample(seed);
    check(sample);
  }
}

TEST(TypeMaps, HaveTheSizeAndBoundsOfTheModel)
{
  check_samples([](const Sample& sample) {
    const ModelledType& type = sample.type;
    EXPECT_EQ(type.actual->size, std::ssize(type.bytes));
    EXPECT_EQ(type.actual->lower_bound, type.get_lower_bound());
    EXPECT_EQ(type.actual->extent, type.get_extent());
    int64_t start = type.bytes.empty() ? 0 : std::ranges::min(type.bytes);
    EXPECT_EQ(type.actual->true_lower_bound, start);
    EXPECT_EQ(type.actual->true_extent, type.bytes.empty() ? 0 : std::ranges::max(type.bytes) + 1 - start);
    auto has_gap = [](int64_t first, int64_t second) { return second != first + 1; };
    EXPECT_EQ(type.actual->is_dense,
              std::ranges::adjacent_find(sample.array.bytes, has_gap) == sample.array.bytes.end());
  });
}

TEST(TypeMaps, GiveTheBufferChecksTheBytesOfTheModel)
{
  check_samples([](Sample& sample) {
    int index = sample.rng.draw_between(-2, 2);
    int count = sample.rng.draw_between(0, 3);
    ModelledType expected;
    expected.add_block(sample.type, 1000 + index * sample.type.get_extent(), count);
    ModelledInterval actual;
    datatype_append_bytes(sample.type.actual.get(), &actual.bytes, 1000, index, count);
    EXPECT_EQ(expand_bytes(actual.bytes), Bytes(expected.bytes.begin(), expected.bytes.end()));
  });
}

TEST(Packing, PacksAnyRangeInTypeMapOrder)
{
  check_samples([](Sample& sample) {
    Memory memory = sample.draw_buffer();
    Memory expected;
    for (int64_t displacement : sample.range)
      expected.push_back(memory[sample.origin + displacement]);
    Memory actual(expected.size());
    packing_pack_bytes(sample.get_buffer(memory), sample.offset, std::ssize(actual), actual.data());
    EXPECT_EQ(actual, expected);
  });
}

TEST(Packing, UnpacksAnyRangeAndNothingElse)
{
  check_samples([](Sample& sample) {
    Memory actual = sample.draw_buffer();
    Memory expected = actual;
    Memory packed = sample.draw_memory(sample.range.size());
    for (size_t i = 0; i < packed.size(); i++)
      expected[sample.origin + sample.range[i]] = packed[i];
    packing_unpack_bytes(sample.get_buffer(actual), sample.offset, std::ssize(packed), packed.data());
    EXPECT_EQ(actual, expected);
  });
}

bool append_run(void* context, int64_t displacement, int64_t length)
{
  auto& bytes = *static_cast<Displacements*>(context);
  EXPECT_TRUE(length > 0 && (bytes.empty() || displacement != bytes.back() + 1));
  for (int64_t i = 0; i < length; i++)
    bytes.push_back(displacement + i);
  return true;
}

TEST(Packing, VisitsTheMergedRunsOfAnyRange)
{
  check_samples([](const Sample& sample) {
    Displacements actual;
    packing_visit_runs(sample.type.actual.get(), sample.offset, std::ssize(sample.range), append_run, &actual);
    EXPECT_EQ(actual, sample.range);
  });
}

TEST(Signatures, CountTheWholeBasicElementsOfAnyPrefix)
{
  check_samples([](const Sample& sample) {
    Displacements ends{0};
    std::inclusive_scan(sample.array.basic_sizes.begin(), sample.array.basic_sizes.end(), std::back_inserter(ends));
    int64_t count = std::ranges::upper_bound(ends, sample.offset) - ends.begin() - 1;
    const datatype* type = sample.type.actual.get();
    signature_prefix prefix = signature_convert_length(type, sample.offset, UNIT_BYTES, UNIT_BASIC_ELEMENTS);
    EXPECT_EQ(prefix.length, count);
    EXPECT_EQ(prefix.is_exact, ends[count] == sample.offset);
    EXPECT_EQ(signature_convert_length(type, count, UNIT_BASIC_ELEMENTS, UNIT_BYTES).length, ends[count]);
  });
}

TEST(External32, ReversesTheBytesOfEachBasicElement)
{
  check_samples([](Sample& sample) {
    Memory memory = sample.draw_buffer();
    Memory expected;
    for (int64_t displacement : sample.array.bytes)
      expected.push_back(memory[sample.origin + displacement]);
    auto element = expected.begin();
    for (int64_t size : sample.array.basic_sizes) {
      std::reverse(element, element + size);
      element += size;
    }
    Memory actual(expected.size());
    external32_pack_buffer(sample.get_buffer(memory), actual.data());
    EXPECT_EQ(actual, expected);
  });
}

TypeReference create_from_contents(int combiner, std::vector<int> integers, std::vector<MPI_Aint> addresses,
                                   std::vector<TypeReference> types)
{
  type_contents* contents = type_contents_new(combiner, std::ssize(integers), std::ssize(addresses), std::ssize(types));
  std::ranges::copy(integers, contents->integers);
  std::ranges::copy(addresses, contents->addresses);
  std::ranges::transform(types, contents->types,
                         [](auto& type) { return static_cast<datatype*>(object_ref(type.get())); });
  return adopt_type(type_maps_create_type(contents));
}

TEST(External32, ScalesOnlyThePortableConstructorsOfAFileType)
{
  TypeReference vector = create_from_contents(MPI_COMBINER_VECTOR, {2, 1, 3}, {}, {get_named_type(MPI_LONG)});
  TypeReference record =
      create_from_contents(MPI_COMBINER_STRUCT, {2, 1, 1}, {0, 100}, {vector, get_named_type(MPI_CHAR)});
  TypeReference file_type = adopt_type(external32_create_file_type(record.get()));
  Displacements bytes;
  packing_visit_runs(file_type.get(), 0, file_type->size, append_run, &bytes);
  EXPECT_EQ(bytes, (Displacements{0, 1, 2, 3, 12, 13, 14, 15, 100}));
  EXPECT_EQ(file_type->extent, 101);
}

TEST(TypeMaps, SelectTheIndicesOfOneProcessOfACyclicDistribution)
{
  for (unsigned seed = 0; seed < 500; seed++) {
    SCOPED_TRACE(seed);
    Rng rng(seed);
    int size = rng.draw_between(1, 20);
    int length = rng.draw_between(1, 6);
    int process_count = rng.draw_between(1, 4);
    int rank = rng.draw_between(0, process_count - 1);
    Displacements expected;
    for (int i = 0; i < size; i++) {
      if (i / length % process_count == rank)
        expected.push_back(i);
    }
    TypeReference type = create_from_contents(
        MPI_COMBINER_DARRAY,
        {process_count, rank, 1, size, SMPI_LEAKS_DISTRIBUTE_CYCLIC, length, process_count, MPI_ORDER_C}, {},
        {get_named_type(MPI_CHAR)});
    Displacements actual;
    packing_visit_runs(type.get(), 0, type->size, append_run, &actual);
    ASSERT_EQ(actual, expected);
    ASSERT_EQ(type->extent, size);
    ASSERT_EQ(type->true_lower_bound, expected.empty() ? 0 : expected.front());
  }
}

TEST(TypeMaps, RejectASizeOrBoundThatOverflows)
{
  TypeReference large =
      create_from_contents(MPI_COMBINER_VECTOR, {INT_MAX, INT_MAX, 0}, {}, {get_named_type(MPI_CHAR)});
  ASSERT_EQ(large->size, int64_t{INT_MAX} * INT_MAX);
  EXPECT_EQ(create_from_contents(MPI_COMBINER_CONTIGUOUS, {3}, {}, {large}), nullptr);
  EXPECT_EQ(create_from_contents(MPI_COMBINER_STRUCT, {2, 2, 2}, {0, 0}, {large, large}), nullptr);
  EXPECT_EQ(create_from_contents(MPI_COMBINER_HVECTOR, {3, 1}, {INT64_MAX / 2 + 1}, {large}), nullptr);
  EXPECT_EQ(create_from_contents(MPI_COMBINER_RESIZED, {}, {1, INT64_MAX}, {large}), nullptr);
  EXPECT_EQ(large->object.reference_count, 1U);
}

TEST(TypeMaps, GiveTheBufferChecksNoBytesAboveTheLimitOnRanges)
{
  TypeReference type = get_named_type(MPI_CHAR);
  for (int i = 0; i < 3; i++)
    type = create_from_contents(MPI_COMBINER_HVECTOR, {3000, 1}, {2 * type->extent + 1}, {type});
  ModelledInterval actual;
  datatype_append_bytes(type.get(), &actual.bytes, 0, 0, 1);
  EXPECT_EQ(actual.bytes.count, 0U);
}

} // namespace
