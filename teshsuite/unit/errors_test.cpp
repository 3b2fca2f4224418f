#include "glib_values.hpp"

#include <gtest/gtest.h>

extern "C" {
#include "common/errors.h"
}

namespace
{

TEST(EscapeUnprintable, PreservesPrintableText)
{
  for (const char* text : {"", "halo <b> \"%s\" \\n", "r\u00E9sum\u00E9 \u884C\u5217 \U0001F600"})
    EXPECT_EQ(take_text(escape_unprintable(text)), text);
}

TEST(EscapeUnprintable, EscapesControlCharacters)
{
  EXPECT_EQ(take_text(escape_unprintable("\x1b[2J\r\n\x7f")), R"(\x1b[2J\x0d\x0a\x7f)");
  EXPECT_EQ(take_text(escape_unprintable("\xc2\x9b")), R"(\xc2\x9b)");
  for (gunichar bidi_control : {0x202a, 0x202e, 0x2066, 0x2069}) {
    char text[7] = {};
    g_unichar_to_utf8(bidi_control, text);
    EXPECT_EQ(take_text(escape_unprintable(text)).size(), 3 * strlen(R"(\xNN)")) << bidi_control;
  }
}

TEST(EscapeUnprintable, EscapesInvalidUtf8)
{
  EXPECT_EQ(take_text(escape_unprintable("caf\xe9 \xc3\xa9")), "caf\\xe9 \xc3\xa9");
  EXPECT_EQ(take_text(escape_unprintable("cut \xe2\x82")), R"(cut \xe2\x82)");
  EXPECT_EQ(take_text(escape_unprintable("\xc0\xaf \xed\xa0\x80")), R"(\xc0\xaf \xed\xa0\x80)");
}

TEST(FatalErrorDeathTest, PrintsOneEscapedLine)
{
  EXPECT_EXIT(fatal_error("no %s", "a\nb"), testing::ExitedWithCode(STATUS_FATAL_ERROR),
              "^smpi-leaks: no a\\\\x0ab\n$");
}

} // namespace
