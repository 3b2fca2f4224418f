#include <gtest/gtest.h>

extern "C" {
#include "runtime/symbols/symbol_names.h"
}

namespace
{

TEST(SymbolNames, FunctionsAreDemangledWithoutCloneSuffix)
{
  const std::pair<const char*, const char*> cases[] = {
      {"solve", "solve"},
      {"solve.constprop.0.isra.0", "solve"},
      {"_ZN4Grid4openEi", "Grid::open(int)"},
      {"_ZN4Grid4openEi.cold", "Grid::open(int)"},
      {"_Zork", "_Zork"},
      {"i", "i"}, /* the demangler would decode it as int */
      {"user_main_", "main"},
      {"user_main", "main"},
      {"user_main_loop", "user_main_loop"},
      {nullptr, nullptr},
  };
  for (const auto& [symbol, name] : cases)
    EXPECT_STREQ(symbol_names_demangle_function(symbol), name);
}

TEST(SymbolNames, EqualNamesAreInterned)
{
  EXPECT_EQ(symbol_names_demangle_function("solve.part.0"), symbol_names_demangle_function("solve"));
  EXPECT_EQ(symbol_names_normalize_source_path("a.c", "/src"), symbol_names_normalize_source_path("/src/a.c", nullptr));
}

TEST(SymbolNames, SourcePathsAreResolvedAgainstAnAbsoluteDirectory)
{
  EXPECT_STREQ(symbol_names_normalize_source_path("../src/./a.c", "/home/build"), "/home/src/a.c");
  EXPECT_STREQ(symbol_names_normalize_source_path("/src//a.c", "/elsewhere"), "/src/a.c");
  EXPECT_STREQ(symbol_names_normalize_source_path("src/a.c", "."), "src/a.c");
  EXPECT_STREQ(symbol_names_normalize_source_path("src/a.c", nullptr), "src/a.c");
}

TEST(SymbolNames, OnlySmpiSuffixIsRemovedFromFortranPaths)
{
  EXPECT_STREQ(symbol_names_normalize_source_path("ring.f90_Ab3dEf6hIj.f90", "/src"), "/src/ring.f90");
  EXPECT_STREQ(symbol_names_normalize_source_path("/ring.F_Ab3dEf6hIj.F", nullptr), "/ring.F");
  for (const char* unchanged :
       {"heat_conduction.f90", "ring.c_Ab3dEf6hIj.c", "ring.f90_short.f90", "a.f", "Makefile", "a."})
    EXPECT_STREQ(symbol_names_normalize_source_path(unchanged, nullptr), unchanged);
}

TEST(SymbolNames, AllSpellingsOfAFunctionMatch)
{
  for (const char* same : {"MPI_Send", "PMPI_Send", "mpi_send_", "MPI_Send.part.0"}) {
    EXPECT_TRUE(symbol_names_is_same_function(same, "MPI_Send")) << same;
    EXPECT_TRUE(symbol_names_is_same_function("PMPI_Send", same)) << same;
  }
  for (const char* other : {"MPI_Sendrecv", "MPI_Send_init", "MPI_Sen", "MPI_Recv", ""})
    EXPECT_FALSE(symbol_names_is_same_function(other, "MPI_Send")) << other;
}

} // namespace
