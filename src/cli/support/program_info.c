#include "cli/support/program_info.h"

#include <fcntl.h>
#include <gelf.h>
#include <glib.h>
#include <string.h>
#include <unistd.h>
#include <xbt/base.h> /* version.h needs it */

#include <simgrid/version.h>

#define SIMGRID_LIBRARY "libsimgrid.so."
#define SIMGRID_RELEASE G_STRINGIFY(SIMGRID_VERSION_MAJOR) "." G_STRINGIFY(SIMGRID_VERSION_MINOR)

const char* get_simgrid_release()
{
  return SIMGRID_RELEASE;
}

static bool is_mpi_init(const char* name)
{
  static const char* const names[] = {"MPI_Init",      "MPI_Init_thread",      "mpi_init_", "mpi_init_thread_",
                                      "mpi_init_f08_", "mpi_init_thread_f08_", nullptr};
  return name != nullptr && g_strv_contains(names, name + (*name == 'P' || *name == 'p'));
}

static void read_symbols(Elf* elf, Elf_Data* data, size_t string_section, struct program_info* info)
{
  GElf_Sym symbol;
  for (int i = 0; gelf_getsym(data, i, &symbol) != nullptr; i++) {
    const char* name = elf_strptr(elf, string_section, symbol.st_name);
    info->imports_smpi_init |= symbol.st_shndx == SHN_UNDEF && g_strcmp0(name, "SMPI_init") == 0;
    info->has_mpi_init |= is_mpi_init(name);
    info->has_main |=
        symbol.st_shndx != SHN_UNDEF && (g_strcmp0(name, "main") == 0 || g_strcmp0(name, "user_main_") == 0);
  }
}

static bool is_module_release(const char* release)
{
  return strcmp(release, SIMGRID_RELEASE) == 0 || g_str_has_prefix(release, SIMGRID_RELEASE ".");
}

static void read_dependencies(Elf* elf, Elf_Data* data, size_t string_section, struct program_info* info)
{
  GElf_Dyn entry;
  for (int i = 0; gelf_getdyn(data, i, &entry) != nullptr; i++) {
    const char* needed = entry.d_tag == DT_NEEDED ? elf_strptr(elf, string_section, entry.d_un.d_val) : nullptr;
    info->is_executable |= entry.d_tag == DT_FLAGS_1 && (entry.d_un.d_val & DF_1_PIE) != 0;
    if (entry.d_tag == DT_VERDEFNUM)
      info->version_count = entry.d_un.d_val;
    if (needed != nullptr && !g_regex_match_simple("^(lib(simgrid|c|m)\\.so|ld-linux)", needed, G_REGEX_RAW, 0))
      info->needs_other_libraries = true;
    if (needed != nullptr && (g_str_has_prefix(needed, "libmpi.so") || g_str_has_prefix(needed, "libmpich.so")))
      info->needs_other_mpi = true;
    if (needed != nullptr && g_str_has_prefix(needed, SIMGRID_LIBRARY) &&
        !is_module_release(needed + strlen(SIMGRID_LIBRARY)))
      g_strlcpy(info->other_simgrid_release, needed + strlen(SIMGRID_LIBRARY), sizeof info->other_simgrid_release);
  }
}

static void read_sections(Elf* elf, struct program_info* info)
{
  GElf_Shdr header;
  for (Elf_Scn* section = nullptr;
       (section = elf_nextscn(elf, section)) != nullptr && gelf_getshdr(section, &header) != nullptr;) {
    if (header.sh_type == SHT_DYNSYM)
      read_symbols(elf, elf_getdata(section, nullptr), header.sh_link, info);
    else if (header.sh_type == SHT_DYNAMIC)
      read_dependencies(elf, elf_getdata(section, nullptr), header.sh_link, info);
  }
}

bool program_info_read_file(const char* path, struct program_info* info)
{
  int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0)
    return false;
  char magic[2];
  *info = (struct program_info){.is_script = pread(descriptor, magic, 2, 0) == 2 && memcmp(magic, "#!", 2) == 0};
  elf_version(EV_CURRENT);
  Elf* elf = elf_begin(descriptor, ELF_C_READ_MMAP, nullptr);
  GElf_Ehdr header;
  int type = gelf_getehdr(elf, &header) != nullptr ? header.e_type : ET_NONE;
  info->is_executable = type == ET_EXEC;
  read_sections(elf, info);
  info->is_library = type == ET_DYN && !info->is_executable;
  elf_end(elf);
  close(descriptor);
  return true;
}
