#include "fake_runtime.hpp"

extern "C" {
#include "runtime/checks/bounds/string_literals.h"
}

namespace
{

using Offsets = std::pair<uintptr_t, uintptr_t>;

// The literals "one" and "two\0three", and a constant that is not a literal.
constexpr char CONSTANTS[] = "one\0two\0three\0\1\0\2";

class StringLiterals : public StateTest
{
protected:
  void SetUp() override
  {
    StateTest::SetUp();
    fake_runtime.literals = g_ptr_array_new_with_free_func(reinterpret_cast<GDestroyNotify>(g_byte_array_unref));
    add_literal("one");
    add_literal("two");
    add_literal("two\0three");
  }

  void TearDown() override
  {
    g_ptr_array_unref(fake_runtime.literals);
    StateTest::TearDown();
  }

  template <size_t SIZE> static void add_literal(const char (&literal)[SIZE])
  {
    g_ptr_array_add(fake_runtime.literals,
                    g_byte_array_append(g_byte_array_new(), reinterpret_cast<const guint8*>(literal), SIZE));
  }

  // The argument and the result are offsets in CONSTANTS. The result is {0, 0} if no literal is found.
  [[gnu::noinline]] static Offsets find_literal(Offsets buffer)
  {
    call_context context{};
    context.activation.frame = THIS_FRAME;
    auto base = reinterpret_cast<uintptr_t>(CONSTANTS);
    memory_extent literal = string_literals_find_extent(&context, {base, base + sizeof CONSTANTS},
                                                        {base + buffer.first, base + buffer.second});
    return literal.end == 0 ? Offsets{} : Offsets{literal.start - base, literal.end - base};
  }
};

TEST_F(StringLiterals, FindsLongestLiteralThatContainsBufferStart)
{
  EXPECT_EQ(find_literal({1, 6}), Offsets(0, 4));
  EXPECT_EQ(find_literal({4, 16}), Offsets(4, 14));
  EXPECT_EQ(find_literal({14, 17}), Offsets());
}

TEST_F(StringLiterals, DoesNotParseSourceForBufferThatEndsAtTerminator)
{
  EXPECT_EQ(find_literal({0, 4}), Offsets());
  EXPECT_EQ(fake_runtime.literal_parse_count, 0);
}

TEST_F(StringLiterals, ParsesSourceOnceForEachCallSite)
{
  for (int iteration = 0; iteration < 3; iteration++)
    EXPECT_EQ(find_literal({0, 6}), Offsets(0, 4));
  EXPECT_EQ(fake_runtime.literal_parse_count, 1);
}

} // namespace
