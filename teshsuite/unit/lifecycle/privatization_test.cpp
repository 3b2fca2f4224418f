#include "fake_simulation.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <unistd.h>
#include <vector>

extern "C" {
#include "runtime/loader/objects.h"
#include "runtime/privatization/copies.h"
}

namespace fs = std::filesystem;

using ElfFile = FakeSimulation;

TEST_F(ElfFile, ReadsDependenciesAndSymbols)
{
  elf_file* program = elf_file_read(COUNTER_PROGRAM);
  ASSERT_NE(program, nullptr);
  EXPECT_TRUE(g_ptr_array_find_with_equal_func(program->needed, COUNTER_LIBRARY, g_str_equal, nullptr));
  EXPECT_TRUE(elf_file_has_import(program, "library_increment"));
  EXPECT_FALSE(elf_file_has_import(program, "program_increment"));
  EXPECT_TRUE(g_hash_table_contains(program->exports, "program_increment_counter"));
  EXPECT_FALSE(g_hash_table_contains(program->exports, "library_increment_counter"));
  elf_file_destroy(program);
}

TEST_F(ElfFile, RejectsATruncatedFile)
{
  fs::path path = directory / "truncated.so";
  fs::copy_file(COUNTER_LIBRARY, path);
  for (auto size = fs::file_size(path); size > 0;) {
    size = size * 9 / 10;
    fs::resize_file(path, size);
    EXPECT_EQ(elf_file_read(path.c_str()), nullptr) << size;
  }
}

TEST_F(ElfFile, RejectsATableOutsideTheFile)
{
  g_autofree char* original = nullptr;
  gsize size = 0;
  ASSERT_TRUE(g_file_get_contents(COUNTER_LIBRARY, &original, &size, nullptr));
  for (Elf64_Word type : {SHT_DYNAMIC, SHT_DYNSYM, SHT_STRTAB}) {
    std::vector<char> bytes(original, original + size);
    const auto* header = reinterpret_cast<const Elf64_Ehdr*>(bytes.data());
    auto* section = reinterpret_cast<Elf64_Shdr*>(bytes.data() + header->e_shoff);
    while (section->sh_type != type)
      section++;
    section->sh_offset = size - section->sh_size / 2;
    fs::path path = directory / "damaged.so";
    ASSERT_TRUE(g_file_set_contents(path.c_str(), bytes.data(), static_cast<gssize>(size), nullptr));
    EXPECT_EQ(elf_file_read(path.c_str()), nullptr) << type;
  }
}

class Copies : public FakeSimulation
{
protected:
  GPtrArray* arguments = g_ptr_array_new();
  std::vector<void*> programs; // the dlopen handles, by world rank

  void SetUp() override
  {
    FakeSimulation::SetUp();
    deploy_ranks(2, 1);
    objects_init(COUNTER_PROGRAM);
    g_ptr_array_add(arguments, const_cast<char*>(COUNTER_PROGRAM));
    ASSERT_TRUE(copies_init(arguments));
    copies_select_libraries();
    for (int world_rank = 0; world_rank < 2; world_rank++) {
      copy_batch batch = copies_write_batch(static_cast<library*>(libraries_get_all()->pdata[0]), world_rank);
      g_autofree char* path = objects_get_program_copy_path(world_rank);
      void* program = copies_load_batch(&batch, path, RTLD_NOW);
      ASSERT_NE(program, nullptr) << dlerror();
      programs.push_back(program);
    }
  }

  void TearDown() override
  {
    for (void* program : programs)
      dlclose(program);
    copies_destroy();
    objects_destroy();
    g_ptr_array_unref(arguments);
    FakeSimulation::TearDown();
  }

  int increment_counter(int world_rank) const
  {
    return reinterpret_cast<int (*)()>(dlsym(programs[world_rank], "program_increment_counter"))();
  }

  uintptr_t get_library_address(int world_rank) const
  {
    return reinterpret_cast<uintptr_t>(dlsym(programs[world_rank], "library_increment_counter"));
  }

  const object* get_library_object(int world_rank) const
  {
    image library_image{};
    EXPECT_TRUE(image_find_by_address(get_library_address(world_rank), &library_image));
    return objects_register_image(&library_image);
  }
};

TEST_F(Copies, EachRankHasItsOwnStaticVariable)
{
  EXPECT_EQ(increment_counter(0), 1);
  EXPECT_EQ(increment_counter(0), 2);
  EXPECT_EQ(increment_counter(1), 1);
}

TEST_F(Copies, AllCopiesAreOneObject)
{
  EXPECT_EQ(objects_get_rank_by_address(get_library_address(0)), 0);
  EXPECT_EQ(objects_get_rank_by_address(get_library_address(1)), 1);
  EXPECT_EQ(get_library_object(0), get_library_object(1));
  EXPECT_TRUE(fs::equivalent(get_library_object(1)->path, COUNTER_LIBRARY));
}

TEST_F(Copies, AReusedDescriptorIsDetected)
{
  const object* library_object = get_library_object(0);
  EXPECT_TRUE(objects_is_file_intact(library_object));
  int other_descriptor = open(COUNTER_PROGRAM, O_RDONLY);
  ASSERT_EQ(dup2(other_descriptor, library_object->descriptor), library_object->descriptor);
  close(other_descriptor);
  EXPECT_FALSE(objects_is_file_intact(library_object));
}
