#include "glib_values.hpp"

#include <gtest/gtest.h>

extern "C" {
#include "cli/support/settings.h"
}

namespace
{

class Options : public testing::Test
{
protected:
  options values{};

  void SetUp() override { options_init(&values); }
  void TearDown() override { options_clear(&values); }

  /* Returns the error. */
  std::string parse_settings(const char* settings)
  {
    GError* error = nullptr;
    bool is_valid = options_parse(&values, settings, &error);
    EXPECT_EQ(is_valid, error == nullptr);
    return take_message(error);
  }
};

TEST_F(Options, HaveDefaultsWithoutSettings)
{
  for (const char* empty_settings : {static_cast<const char*>(nullptr), "", " \t\r\n"})
    EXPECT_EQ(parse_settings(empty_settings), "");
  EXPECT_EQ(std::tuple(values.list_leaks, values.exit_code, values.depth), std::tuple(0, 0, 32));
  EXPECT_EQ(std::tuple(values.messages, values.buffers, values.heap), std::tuple(true, true, false));
  EXPECT_EQ(values.json, nullptr);
}

TEST_F(Options, AcceptShortAndFullNamesAndUseTheLastValue)
{
  EXPECT_EQ(parse_settings("depth:5 smpi/leaks/depth:1024\texit-code:255\r\nsmpi/list-leaks:7 json:/a json:/b:c\r\n"),
            "");
  EXPECT_EQ(std::tuple(values.depth, values.exit_code, values.list_leaks), std::tuple(1024, 255, 7));
  EXPECT_STREQ(values.json, "/b:c");
}

TEST_F(Options, TreatListLeaksMinusOneAsZero)
{
  EXPECT_EQ(parse_settings("list-leaks:3 list-leaks:-1"), "");
  EXPECT_EQ(values.list_leaks, 0);
}

TEST_F(Options, AcceptEachSpellingOfASwitch)
{
  for (const char* settings :
       {"heap:yes buffers:no", "heap:ON buffers:Off", "heap:true buffers:false", "heap:1 buffers:0"}) {
    options_clear(&values);
    EXPECT_EQ(parse_settings(settings), "");
    EXPECT_EQ(std::tuple(values.heap, values.buffers), std::tuple(true, false)) << settings;
  }
}

TEST_F(Options, MakeQuotedPathsAbsolute)
{
  EXPECT_EQ(parse_settings("html:'my report.html' \"sarif:/a b\""), "");
  EXPECT_EQ(values.html, take_text(g_get_current_dir()) + "/my report.html");
  EXPECT_STREQ(values.sarif, "/a b");
}

TEST_F(Options, NameTheOptionAndTheCauseOfAnError)
{
  const std::pair<const char*, std::string> cases[] = {
      {"depth:0", "depth: '0' is not an integer from 1 to 1024"},
      {"depth:1025", "depth: '1025' is not an integer from 1 to 1024"},
      {"depth:3x", "depth: '3x' is not an integer from 1 to 1024"},
      {"exit-code:4294967297", "exit-code: '4294967297' is not an integer from 0 to 255"},
      {"heap:maybe", "heap: 'maybe' is none of yes, no and all"},
      {"buffers:all", "buffers: 'all' is neither yes nor no"},
      {"heap", "heap needs a value after a colon, as in heap:yes|no|all"},
      {"depth=3", "depth needs a value after a colon, as in depth:N"},
      {"json:", "json needs a value after a colon, as in json:FILE"},
  };
  for (const auto& [settings, message] : cases)
    EXPECT_EQ(parse_settings(settings), "option smpi/leaks/" + message);
  EXPECT_EQ(values.depth, 32);
  EXPECT_EQ(parse_settings("jsn:a").find("unknown option 'jsn' (known: list-leaks, exit-code, json, "), 0U);
  EXPECT_NE(parse_settings("json:'unclosed"), "");
}

TEST_F(Options, NameTheEnvironmentVariableInAnError)
{
  GError* error = nullptr;
  g_setenv(OPTIONS_VARIABLE, "depth:4 heap:2", TRUE);
  EXPECT_FALSE(options_parse_environment(&values, &error));
  g_unsetenv(OPTIONS_VARIABLE);
  EXPECT_EQ(take_message(error), "SMPI_LEAKS_OPTIONS: option smpi/leaks/heap: '2' is none of yes, no and all");
}

TEST_F(Options, RoundTripFromTheCommandToTheModule)
{
  g_autoptr(GPtrArray) module_settings = g_ptr_array_new_with_free_func(g_free);
  settings_partition_argument("--cfg=smpi/leaks/json:/it's \"a\" $b\\#.json,smpi/list-leaks:4", module_settings,
                              nullptr);
  EXPECT_EQ(parse_settings(take_text(settings_join_quoted(module_settings)).c_str()), "");
  EXPECT_STREQ(values.json, "/it's \"a\" $b\\#.json");
  EXPECT_EQ(values.list_leaks, 4);
}

std::pair<Texts, Texts> partition_argument(const char* argument)
{
  g_autoptr(GPtrArray) module_settings = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GPtrArray) simgrid_arguments = g_ptr_array_new_with_free_func(g_free);
  settings_partition_argument(argument, module_settings, simgrid_arguments);
  auto to_strings = [](const GPtrArray* array) {
    auto* first = reinterpret_cast<char**>(array->pdata);
    return Texts(first, first + array->len);
  };
  return {to_strings(module_settings), to_strings(simgrid_arguments)};
}

TEST(Settings, ArePartitionedBetweenModuleAndSimGrid)
{
  EXPECT_EQ(partition_argument("smpi/leaks/heap:yes"), std::pair(Texts{}, Texts{"smpi/leaks/heap:yes"}));
  EXPECT_EQ(partition_argument("--cfg= ,"), std::pair(Texts{}, Texts{}));
  EXPECT_EQ(partition_argument("--cfg=a:1,smpi/leaks/html:my page.html \t b:2,3 smpi/list-leaks:5 "),
            std::pair(Texts{"smpi/leaks/html:my page.html", "smpi/list-leaks:5"}, Texts{"--cfg=a:1", "--cfg=b:2,3"}));
}

} // namespace
