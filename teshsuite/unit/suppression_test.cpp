#include "glib_values.hpp"

#include <deque>
#include <gtest/gtest.h>
#include <utility>

extern "C" {
#include "report/suppressions/suppression.h"
}

namespace
{

using Counts = std::vector<uint64_t>;

struct Stack {
  std::vector<frame> frames;
  trace symbolized;
};
std::deque<Stack> stacks;

class Suppression : public testing::Test
{
protected:
  finding_set* set = finding_set_new();
  GPtrArray* list = nullptr;
  GPtrArray* suppressed = g_ptr_array_new_with_free_func(finding_free);
  GPtrArray* rules = nullptr;
  uint64_t total = 0;

  void TearDown() override
  {
    if (set != nullptr)
      list = finding_set_to_list(set);
    g_ptr_array_unref(list);
    g_ptr_array_unref(suppressed);
    g_ptr_array_unref(rules);
  }

  /* `functions` are innermost first. Function f is in f.c of libf.so, and each item has 10 bytes. */
  finding* add_finding(const Texts& functions, const Counts& by_rank, kind finding_kind = KIND_GROUP)
  {
    auto intern = [](const std::string& text) { return g_intern_string(text.c_str()); };
    Stack& stack = stacks.emplace_back();
    for (const std::string& name : functions)
      stack.frames.push_back({intern(name), intern("/src/" + name + ".c"), intern("lib" + name + ".so")});
    stack.symbolized = {"MPI_Comm_group", static_cast<uint32_t>(functions.size()), stack.frames.data()};
    finding* added = nullptr;
    item sized_item{};
    sized_item.type = ITEM_SIZED;
    sized_item.sized.bytes = 10;
    for (uint64_t count : by_rank) {
      added = finding_set_add_item(set, finding_kind, &stack.symbolized, &sized_item, count);
      sized_item.rank++;
    }
    return added;
  }

  void parse_rules(const std::string& text)
  {
    g_clear_pointer(&rules, g_ptr_array_unref);
    rules = rules_parse("", text.data(), text.size(), nullptr);
  }

  /* Returns the remaining findings, in order, as "FUNCTION COUNT: RANKxCOUNT...". */
  Texts apply_rules(const std::string& text)
  {
    parse_rules(text);
    if (set != nullptr)
      list = finding_set_to_list(std::exchange(set, nullptr));
    total = suppression_apply_rules(rules, list, suppressed);
    Texts remaining;
    for (guint i = 0; i < list->len; i++) {
      const auto* element = static_cast<finding*>(list->pdata[i]);
      remaining.push_back(element->trace->frames[0].function + (" " + std::to_string(element->count)) + ":");
      for (guint j = 0; j < element->per_rank_counts->len; j++) {
        const rank_count_entry& entry = g_array_index(element->per_rank_counts, rank_count_entry, j);
        remaining.back() += " " + std::to_string(entry.rank) + "x" + std::to_string(entry.count);
      }
    }
    return remaining;
  }

  Counts get_covered_counts() const
  {
    Counts counts;
    for (guint i = 0; i < rules->len; i++)
      counts.push_back(static_cast<rule*>(rules->pdata[i])->covered);
    return counts;
  }
};

TEST_F(Suppression, MatchesFunctionFileOrObjectOfAnyFrame)
{
  add_finding({"inner", "a", "main"}, {1});
  add_finding({"inner", "b", "main"}, {2});
  add_finding({"inner", "c", "main"}, {4});
  add_finding({"kept", "main"}, {8});
  EXPECT_EQ(apply_rules("leak:^a$\nleak:/b.c$\nleak:libc.so\nleak:unused"), Texts{"kept 8: 0x8"});
  EXPECT_EQ(get_covered_counts(), (Counts{1, 2, 4, 0}));
  EXPECT_EQ(total, 7U);
}

TEST_F(Suppression, AppliesOnlyToTheKindOfARule)
{
  add_finding({"open"}, {1}, KIND_OP);
  add_finding({"open"}, {2}, KIND_INFO);
  EXPECT_EQ(apply_rules("op:open\nmessage:*"), Texts{"open 2: 0x2"});
}

TEST_F(Suppression, LeakRuleDoesNotCoverErrors)
{
  uint64_t count = 1;
  for (kind element : {KIND_DATATYPE, KIND_HEAP, KIND_MESSAGE, KIND_BUFFER_MODIFIED, KIND_DOUBLE_FREE})
    add_finding({"git"}, {count *= 2}, element);
  EXPECT_EQ(apply_rules("leak:git"), (Texts{"git 32: 0x32", "git 16: 0x16"}));
  EXPECT_EQ(apply_rules("any:git"), Texts{});
}

TEST_F(Suppression, FramesTakePrecedenceOverTheCallName)
{
  add_finding({"open", "main"}, {1});
  add_finding({"step"}, {2});
  EXPECT_EQ(apply_rules("leak:^MPI_Comm_group$\nleak:main"), Texts{});
  EXPECT_EQ(get_covered_counts(), (Counts{2, 1}));
}

TEST_F(Suppression, UsesTheRuleOfTheInnermostFrame)
{
  add_finding({"open", "solve", "main"}, {3});
  add_finding({"step", "solve", "main"}, {5});
  EXPECT_EQ(apply_rules("leak:main\nleak:solve\nleak:open\nop:step"), Texts{});
  EXPECT_EQ(get_covered_counts(), (Counts{0, 5, 3, 0}));
}

TEST_F(Suppression, ReportsTheCountAboveMaxOnEachRank)
{
  const finding* grown = add_finding({"open", "main"}, {1, 2, 3, 7});
  EXPECT_EQ(apply_rules("leak:open max=2\nleak:main"), Texts{"open 6: 2x1 3x5"});
  EXPECT_EQ(get_covered_counts(), (Counts{7, 0}));
  EXPECT_EQ(grown->bytes, 60U);
}

TEST_F(Suppression, AppliesTheQuotaToDirectCallsFirst)
{
  add_finding({"callee", "open"}, {5});
  add_finding({"open"}, {2});
  EXPECT_EQ(apply_rules("leak:open max=3"), Texts{"callee 4: 0x4"});
}

TEST_F(Suppression, SumsTheQuotasOfOneFrame)
{
  add_finding({"open"}, {9});
  EXPECT_EQ(apply_rules("leak:open max=2\ngroup:^open$ max=3\ngroup:^open$ max=0"), Texts{"open 4: 0x4"});
  EXPECT_EQ(get_covered_counts(), (Counts{2, 3, 0}));
}

TEST_F(Suppression, SortsByRemainingCount)
{
  add_finding({"large"}, {10});
  add_finding({"gone"}, {6});
  add_finding({"small"}, {3});
  EXPECT_EQ(apply_rules("leak:large max=9\nleak:gone"), (Texts{"small 3: 0x3", "large 1: 0x1"}));
}

TEST_F(Suppression, TreatsAnEmptyStackAsMain)
{
  add_finding({}, {2});
  EXPECT_EQ(apply_rules("leak:^main$"), Texts{});
}

TEST_F(Suppression, PredictsWhetherTheFirstItemIsCovered)
{
  const finding* misuse = add_finding({"close", "main"}, {1}, KIND_DOUBLE_FREE);
  const std::pair<const char*, bool> cases[] = {
      {"any:main", true}, {"double-free:close max=1", true}, {"op:close", false}, {"any:close max=0\nany:main", false}};
  for (const auto& [text, expected] : cases) {
    parse_rules(text);
    rule_matcher* matcher = rule_matcher_new(rules);
    EXPECT_EQ(suppression_is_covered(matcher, misuse), expected) << text;
    rule_matcher_free(matcher);
  }
}

} // namespace
