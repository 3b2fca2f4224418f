#include <glib.h>
#include <gtest/gtest.h>

extern "C" {
#include "report/model/cxx_names.h"
}

namespace
{

class CxxNames : public testing::Test
{
protected:
  void TearDown() override { cxx_names_destroy(); }
};

const char* simplify_name(const std::string& name)
{
  return cxx_names_simplify(g_intern_string(name.c_str()));
}

TEST_F(CxxNames, RestoresHandleTypesAndDropsDefaultArguments)
{
  const std::pair<const char*, const char*> cases[] = {
      {"f(simgrid::smpi::Comm**, simgrid::smpi::Win* const&)", "f(MPI_Comm*, MPI_Win const&)"},
      {"name[abi:cxx11](std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >)",
       "name(std::string)"},
      {"f(std::map<int, long, std::less<int>, std::allocator<std::pair<int const, long> > >)",
       "f(std::map<int, long>)"},
      {"f(std::set<int, std::less<void>, std::allocator<int> >)", "f(std::set<int, std::less<void>>)"},
      {"f(std::unique_ptr<void (int, int), std::default_delete<void (int, int)> >)",
       "f(std::unique_ptr<void (int, int)>)"},
      {"operator<<(std::vector<A, std::allocator<A> >)", "operator<<(std::vector<A>)"},
      {"f(std::vector<my_operator<A>, std::allocator<my_operator<A> > >)", "f(std::vector<my_operator<A>>)"},
  };
  for (const auto& [demangled, expected] : cases)
    EXPECT_STREQ(simplify_name(demangled), expected);
}

TEST_F(CxxNames, PreservesOtherNames)
{
  for (const char* name :
       {"solve", "", "A::operator->()", "A::operator()(int)", "f(std::pair<int, std::allocator<int>>)",
        "f(std::vector<int, Pool<int>>)", ">),<(,", "std::set<,>", "operator"})
    EXPECT_STREQ(simplify_name(name), name);
  EXPECT_EQ(cxx_names_abbreviate(nullptr), nullptr);
}

TEST_F(CxxNames, AbbreviatesInnerBracketsOfLongNames)
{
  const std::string long_name(100000, 'x');
  EXPECT_STREQ(cxx_names_abbreviate(simplify_name("Layer<0, Of<" + long_name + ">>::go(bool)")),
               "Layer<0, Of<...>>::go(bool)");
  EXPECT_STREQ(cxx_names_abbreviate(simplify_name("Layer<" + long_name + ">::go()")), "Layer<...>::go()");
  EXPECT_LT(strlen(cxx_names_abbreviate(simplify_name(long_name))), 200U);
}

} // namespace
