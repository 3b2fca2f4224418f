#include "runtime/loader/image.h"

#include <dlfcn.h>
#include <glib.h>
#include <limits.h>
#include <string.h>
#include <sys/auxv.h>

/* If an executable has gaps between its segments, _dl_find_object returns the bounds of only one of them. */
static void set_executable_bounds(struct image* image)
{
  image->header = (const Elf64_Ehdr*)(getauxval(AT_PHDR) & -getauxval(AT_PAGESZ));
  const Elf64_Phdr* segments = image_get_segments(image->header);
  for (const Elf64_Phdr* segment = segments; segment < segments + image->header->e_phnum; segment++) {
    if (segment->p_type == PT_LOAD)
      image->end = MAX(image->end, image->map->l_addr + segment->p_vaddr + segment->p_memsz);
  }
}

bool image_find_by_address(uintptr_t address, struct image* image)
{
  struct dl_find_object found;
  if (_dl_find_object((void*)address, &found) != 0)
    return false;
  *image = (struct image){found.dlfo_link_map, found.dlfo_map_start, (uintptr_t)found.dlfo_map_end};
  if (image->map == _r_debug.r_map)
    set_executable_bounds(image);
  return true;
}

bool image_contains_address(const struct image* image, uintptr_t address)
{
  return address >= (uintptr_t)image->header && address < image->end;
}

bool image_get_next(struct image* image)
{
  for (const struct link_map* map = image->map == nullptr ? _r_debug.r_map : image->map->l_next; map != nullptr;
       map = map->l_next) {
    if (image_find_by_address((uintptr_t)map->l_ld, image))
      return true;
  }
  return false;
}

const Elf64_Phdr* image_get_segments(const Elf64_Ehdr* header)
{
  return (const Elf64_Phdr*)((uintptr_t)header + header->e_phoff);
}

uintptr_t image_get_dynamic_value(const struct image* image, int64_t tag)
{
  for (const Elf64_Dyn* entry = image->map->l_ld; entry->d_tag != DT_NULL; entry++) {
    if (entry->d_tag == tag)
      return entry->d_un.d_val;
  }
  return 0;
}

void* image_get_dynamic_table(const struct image* image, int64_t tag)
{
  uintptr_t address = image_get_dynamic_value(image, tag);
  /* The loader relocates these entries, unless the section is read-only. */
  return (void*)(address != 0 && address < image->map->l_addr ? address + image->map->l_addr : address);
}

const char* image_get_name(const struct image* image)
{
  uintptr_t soname = image_get_dynamic_value(image, DT_SONAME);
  return soname != 0 ? (const char*)image_get_dynamic_table(image, DT_STRTAB) + soname : basename(image->map->l_name);
}

bool image_has_dependency(const struct image* image, const char* prefix)
{
  const char* strings = image_get_dynamic_table(image, DT_STRTAB);
  for (const Elf64_Dyn* entry = image->map->l_ld; entry->d_tag != DT_NULL; entry++) {
    if (entry->d_tag == DT_NEEDED && g_str_has_prefix(strings + entry->d_un.d_val, prefix))
      return true;
  }
  return false;
}

void image_visit_imports(const struct image* image, void (*visit)(const char* symbol, void* context), void* context)
{
  static const int64_t table_and_size_tags[][2] = {{DT_RELA, DT_RELASZ}, {DT_JMPREL, DT_PLTRELSZ}};
  const Elf64_Sym* symbols = image_get_dynamic_table(image, DT_SYMTAB);
  const char* strings = image_get_dynamic_table(image, DT_STRTAB);
  for (size_t table = 0; table < G_N_ELEMENTS(table_and_size_tags); table++) {
    const Elf64_Rela* relocations = image_get_dynamic_table(image, table_and_size_tags[table][0]);
    size_t count = image_get_dynamic_value(image, table_and_size_tags[table][1]) / sizeof *relocations;
    for (size_t i = 0; i < count; i++) {
      const Elf64_Sym* symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
      if (symbol->st_shndx == SHN_UNDEF && symbol->st_name != 0)
        visit(strings + symbol->st_name, context);
    }
  }
}

char* image_get_path(const struct image* image)
{
  const char* name = image->map->l_name;
  char* executable = *name == '\0' ? g_file_read_link("/proc/self/exe", nullptr) : nullptr;
  if (executable != nullptr)
    return executable;
  if (*name == '\0' || *name == '/' || (uintptr_t)image->header == getauxval(AT_SYSINFO_EHDR))
    return g_strdup(name);
  /* dlinfo takes no buffer size, and the working directory and `name` may each have PATH_MAX bytes. */
  g_autofree char* directory = g_malloc((size_t)2 * PATH_MAX);
  if (dlinfo((void*)image->map, RTLD_DI_ORIGIN, directory) != 0)
    return g_strdup(name);
  return g_build_filename(directory, basename(name), nullptr);
}

char* image_search_library(const struct image* image, const char* name)
{
  Dl_serinfo size;
  if (dlinfo((void*)image->map, RTLD_DI_SERINFOSIZE, &size) != 0)
    return nullptr;
  g_autofree Dl_serinfo* search_path = g_malloc(MAX(size.dls_size, sizeof size));
  *search_path = size;
  if (dlinfo((void*)image->map, RTLD_DI_SERINFO, search_path) != 0)
    return nullptr;
  const Dl_serpath* first = search_path->dls_serpath;
  for (const Dl_serpath* directory = first; directory < first + search_path->dls_cnt; directory++) {
    g_autofree char* path = g_build_filename(directory->dls_name, name, nullptr);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
      return g_steal_pointer(&path);
  }
  return nullptr;
}
