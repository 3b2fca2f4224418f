#include "glib_values.hpp"
#include "reference_pattern.h"

#include <fstream>
#include <gtest/gtest.h>
#include <unistd.h>

extern "C" {
#include "report/suppressions/rules.h"
}

namespace
{

using namespace std::string_literals;

/* Returns each rule as "LINE TEXT", or the error message. */
Texts format_rules(GPtrArray* parsed, GError* error)
{
  g_autoptr(GPtrArray) rules = parsed;
  EXPECT_NE(rules == nullptr, error == nullptr);
  if (rules == nullptr)
    return {take_message(error)};
  Texts texts;
  for (guint i = 0; i < rules->len; i++) {
    const auto* element = static_cast<rule*>(rules->pdata[i]);
    texts.push_back(std::to_string(element->line) + " " + element->text);
  }
  return texts;
}

Texts parse_rules(const std::string& text)
{
  GError* error = nullptr;
  GPtrArray* rules = rules_parse("known.supp", text.data(), text.size(), &error);
  return format_rules(rules, error);
}

Texts read_rules(const std::string& path)
{
  GError* error = nullptr;
  GPtrArray* rules = rules_read_file(path.c_str(), &error);
  return format_rules(rules, error);
}

TEST(Rules, HaveAKindAPatternAndALimit)
{
  std::string text = "any:a\nbuffer-overlap:ns::f(int, char) max=12";
  g_autoptr(GPtrArray) rules = rules_parse("", text.data(), text.size(), nullptr);
  ASSERT_EQ(rules->len, 2U);
  auto get_fields = [&](int index) {
    const auto* element = static_cast<rule*>(rules->pdata[index]);
    return std::tuple(element->kinds, std::string(element->pattern), element->max);
  };
  EXPECT_EQ(get_fields(0), std::tuple((1U << KIND_COUNT) - 1, "a"s, RULE_UNLIMITED));
  EXPECT_EQ(get_fields(1), std::tuple(1U << KIND_BUFFER_OVERLAP, "ns::f(int, char)"s, uint64_t{12}));
}

TEST(Rules, IgnoreLineEndingsWhitespaceAndByteOrderMarks)
{
  for (const char* text : {
           "# known\nleak:Solve\n\ngroup:halo_* max=2\n",
           "# known\r\nleak:Solve\r\n\r\ngroup:halo_* max=2\r\n",
           "# known\rleak:Solve\r\rgroup:halo_* max=2",
           "\uFEFF# known\nleak:Solve\n\n\uFEFFgroup:halo_* max=2\n",
           "  # known\n\tleak : Solve  \n \t\n group: halo_*\tmax = 2 \n\n\n",
           "# known\nLEAK:Solve\n\nGroup:halo_* MAX=2\n",
           "# known\nleak:\u00A0Solve\u00A0\n\u00A0\ngroup:halo_*\u00A0max=2\n",
       })
    EXPECT_EQ(parse_rules(text), (Texts{"2 leak:Solve", "4 group:halo_* max=2"})) << text;
}

TEST(Rules, MayBeEmpty)
{
  for (const char* text : {"", "\n", "\uFEFF", "# leak:a"})
    EXPECT_EQ(parse_rules(text), Texts{});
}

TEST(Rules, PreserveOtherEqualsSignsInThePattern)
{
  for (const std::string& text : {"leak:Grid::operator="s, "leak:climax=3"s, "leak:="s, "leak:a#b"s})
    EXPECT_EQ(parse_rules(text), Texts{"1 " + text});
}

TEST(Rules, NameTheFileLineAndCauseOfAnError)
{
  const std::string invalid_max_prefix =
      "max= must be followed by a non-negative integer and the end of the line, not by ";
  const std::pair<std::string, std::string> cases[] = {
      {"solve", "expected KIND:PATTERN, as in leak:my_function"},
      {"comm:solve", "unknown kind 'comm': use leak, any, or a kind of finding such as communicator"},
      {"leak: ", "the pattern is empty; * matches everything"},
      {"leak: max=3", "the pattern is empty; * matches everything"},
      {"leak:a max=", invalid_max_prefix + "''"},
      {"leak:a max=-1", invalid_max_prefix + "'-1'"},
      {"leak:a max=2 b", invalid_max_prefix + "'2 b'"},
      {"leak:a max=18446744073709551616", invalid_max_prefix + "'18446744073709551616'"},
      {"l\0e\0a\0k\0"s, "unexpected NUL byte: save the file as UTF-8 text"},
  };
  for (const auto& [line, cause] : cases)
    EXPECT_EQ(parse_rules("leak:fine\r\n\r\n" + line + "\r\nleak:fine"), Texts{"known.supp:3: " + cause});
}

TEST(Rules, AreReadUpToTheSizeLimit)
{
  std::string path = testing::TempDir() + "rules-" + std::to_string(getpid());
  std::string last = "\nleak:last";
  std::ofstream(path) << std::string(RULES_SIZE_LIMIT - last.size(), '#') << last;
  EXPECT_EQ(read_rules(path), Texts{"2 leak:last"});
  std::ofstream(path, std::ios::app) << '\n';
  EXPECT_EQ(read_rules(path), Texts{path + ": the suppression file exceeds the size limit of 4 MiB"});
  unlink(path.c_str());
  EXPECT_EQ(read_rules(path), Texts{"cannot read the suppressions " + path + ": No such file or directory"});
  EXPECT_EQ(read_rules("/"), Texts{"cannot read the suppressions /: Is a directory"});
  EXPECT_EQ(read_rules("/dev/zero"), Texts{"/dev/zero: the suppression file exceeds the size limit of 4 MiB"});
}

TEST(Patterns, AreSubstringsWithStarsAndAnchors)
{
  for (const char* pattern : {"halo", "o_o", "^halo", "open$", "^halo_open$", "h*n", "*", "^*open*$"})
    EXPECT_TRUE(rules_match_pattern(pattern, "halo_open")) << pattern;
  for (const char* pattern : {"Halo", "^open", "halo$", "^halo$", "open*halo", "h.lo", "h?lo", "halo_open*n"})
    EXPECT_FALSE(rules_match_pattern(pattern, "halo_open")) << pattern;
  EXPECT_FALSE(rules_match_pattern("*", nullptr));
}

Texts generate_strings(const std::string& alphabet, size_t max_length)
{
  Texts texts{""};
  for (size_t i = 0; texts[i].size() < max_length; i++) {
    for (char letter : alphabet)
      texts.push_back(texts[i] + letter);
  }
  return texts;
}

TEST(Patterns, AgreeWithTheReferenceOnAllShortPatterns)
{
  Texts texts = generate_strings("ab", 6);
  texts.insert(texts.end(), {"a$b", "a$", "^a", "a^b", "*"});
  for (const std::string& pattern : generate_strings("ab*^$", 6)) {
    for (const std::string& text : texts) {
      if (rules_match_pattern(pattern.c_str(), text.c_str()) != reference_match_pattern(pattern.c_str(), text.c_str()))
        FAIL() << pattern << " on " << text;
    }
  }
}

/* A matcher that backtracks would never return. */
TEST(Patterns, DoNotBacktrack)
{
  std::string pattern;
  for (int i = 0; i < 1000; i++)
    pattern += "a*";
  std::string text(100000, 'a');
  EXPECT_FALSE(rules_match_pattern((pattern + "b").c_str(), text.c_str()));
  EXPECT_TRUE(rules_match_pattern((pattern + "b$").c_str(), (text + "b").c_str()));
}

} // namespace
