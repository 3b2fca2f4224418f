#include "runtime/privatization/elf_file.h"

#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

/* Stores the header of `section`, which may be nullptr. Returns false if libelf rejects the section's bounds. */
static bool read_section_header(struct elf_file* file, Elf_Scn* section, Elf64_Shdr* header)
{
  if (section == nullptr)
    return true;
  if (gelf_getshdr(section, header) == nullptr || elf_rawdata(section, nullptr) == nullptr)
    return false;
  file->loaded_size = MAX(file->loaded_size, header->sh_offset + header->sh_size);
  return true;
}

static Elf_Scn* find_section(Elf* elf, Elf64_Word type)
{
  GElf_Shdr header;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
    if (gelf_getshdr(section, &header) != nullptr && header.sh_type == type)
      return section;
  }
  return nullptr;
}

static bool read_section_headers(struct elf_file* file, Elf* elf)
{
  return read_section_header(file, find_section(elf, SHT_DYNAMIC), &file->dynamic) &&
         read_section_header(file, find_section(elf, SHT_DYNSYM), &file->symbols) &&
         read_section_header(file, find_section(elf, SHT_GNU_verneed), &file->needed_versions) &&
         read_section_header(file, elf_getscn(elf, file->dynamic.sh_link), &file->strings) &&
         elf_strptr(elf, file->dynamic.sh_link, file->strings.sh_size - 1) != nullptr; /* the table ends with '\0' */
}

/* Returns the string at `offset` in the dynamic string table, or "" if `offset` is invalid. */
static const char* get_dynamic_string(const struct elf_file* file, Elf* elf, size_t offset)
{
  const char* text = elf_strptr(elf, file->dynamic.sh_link, offset);
  return text != nullptr ? text : "";
}

static bool measure_segments(struct elf_file* file, Elf* elf)
{
  const Elf64_Ehdr* header = elf64_getehdr(elf);
  const Elf64_Phdr* segments = elf64_getphdr(elf);
  size_t segment_count = 0;
  if (header == nullptr || segments == nullptr || elf_getphdrnum(elf, &segment_count) != 0 ||
      segment_count != header->e_phnum)
    return false;
  file->loaded_size = header->e_phoff + header->e_phnum * sizeof *segments;
  for (const Elf64_Phdr* segment = segments; segment < segments + header->e_phnum; segment++) {
    if (segment->p_type == PT_TLS)
      file->static_tls_size = segment->p_memsz + segment->p_align;
    if (segment->p_type != PT_LOAD)
      continue;
    if (elf_getdata_rawchunk(elf, (int64_t)segment->p_offset, segment->p_filesz, ELF_T_BYTE) == nullptr)
      return false;
    file->loaded_size = MAX(file->loaded_size, segment->p_offset + segment->p_filesz);
    file->segment_count++;
  }
  return true;
}

static void read_dynamic_entries(struct elf_file* file, Elf* elf)
{
  Elf_Data* entries = elf_getdata(find_section(elf, SHT_DYNAMIC), nullptr);
  bool is_tls_static = false;
  GElf_Dyn entry;
  for (int i = 0; gelf_getdyn(entries, i, &entry) != nullptr && entry.d_tag != DT_NULL; i++) {
    int64_t tag = entry.d_tag;
    size_t value = entry.d_un.d_val;
    if (tag == DT_NEEDED)
      g_ptr_array_add(file->needed, g_strdup(get_dynamic_string(file, elf, value)));
    if (tag == DT_SONAME)
      file->soname = g_intern_string(get_dynamic_string(file, elf, value));
    if (tag == DT_RPATH)
      file->rpath = g_intern_string(get_dynamic_string(file, elf, value));
    file->has_runpath |= tag == DT_RUNPATH;
    file->defines_versions |= tag == DT_VERDEF;
    if (tag == DT_NEEDED || tag == DT_RPATH || tag == DT_RUNPATH)
      file->uses_origin |= strstr(get_dynamic_string(file, elf, value), "ORIGIN") != nullptr;
    is_tls_static |= tag == DT_FLAGS && (value & DF_STATIC_TLS) != 0;
  }
  if (file->has_runpath)
    file->rpath = nullptr;
  if (!is_tls_static)
    file->static_tls_size = 0;
}

/* Whether `section` holds variables, as opposed to tables that only the loader writes. */
static bool is_variable_section(Elf* elf, const Elf64_Shdr* section)
{
  if (section == nullptr || (section->sh_flags & SHF_WRITE) == 0 || section->sh_size == 0 ||
      (section->sh_type != SHT_PROGBITS && section->sh_type != SHT_NOBITS))
    return false;
  const char* name = elf_strptr(elf, elf64_getehdr(elf)->e_shstrndx, section->sh_name);
  return name == nullptr || !(g_str_has_prefix(name, ".got") || g_str_has_prefix(name, ".data.rel.ro"));
}

static bool is_writable(Elf* elf, const Elf64_Sym* symbol)
{
  const Elf64_Shdr* section = elf64_getshdr(elf_getscn(elf, symbol->st_shndx));
  return section != nullptr && (section->sh_flags & SHF_WRITE) != 0;
}

static void read_symbols(struct elf_file* file, Elf* elf)
{
  Elf_Data* symbols = elf_getdata(find_section(elf, SHT_DYNSYM), nullptr);
  GElf_Sym symbol;
  for (int i = 0; gelf_getsym(symbols, i, &symbol) != nullptr; i++) {
    int binding = ELF64_ST_BIND(symbol.st_info);
    const char* name = get_dynamic_string(file, elf, symbol.st_name);
    if (binding == STB_LOCAL)
      continue;
    if (symbol.st_shndx == SHN_UNDEF)
      g_ptr_array_add(file->imports, g_strdup(name));
    else if (symbol.st_size != 0 || !is_writable(elf, &symbol)) /* not the linker's _edata or _end */
      g_hash_table_add(file->exports, g_strdup(name));
    if (binding == STB_GNU_UNIQUE && is_writable(elf, &symbol))
      g_ptr_array_add(file->unique_variables, g_strdup(name));
    else if (!file->defines_versions && ELF64_ST_VISIBILITY(symbol.st_other) == STV_DEFAULT && symbol.st_size != 0 &&
             is_variable_section(elf, elf64_getshdr(elf_getscn(elf, symbol.st_shndx))))
      g_ptr_array_add(binding == STB_WEAK ? file->weak_variables : file->global_variables, g_strdup(name));
  }
}

/* The compiler adds these to libraries whose source has no variable. */
static bool is_compiler_variable(const char* name)
{
  return g_str_has_prefix(name, "completed.") || g_str_has_prefix(name, "DW.ref.") ||
         g_str_has_prefix(name, "_ZStL8__ioinit") || strcmp(name, "__dso_handle") == 0;
}

/* Whether the file has a symbol table that includes local symbols, and lists no variable except the compiler's. */
static bool has_only_compiler_variables(Elf* elf)
{
  Elf_Scn* table = find_section(elf, SHT_SYMTAB);
  Elf_Data* symbols = elf_getdata(table, nullptr);
  bool has_local_symbols = false;
  GElf_Sym symbol;
  for (int i = 0; gelf_getsym(symbols, i, &symbol) != nullptr; i++) {
    if (symbol.st_size == 0 || !is_variable_section(elf, elf64_getshdr(elf_getscn(elf, symbol.st_shndx))))
      continue;
    const char* name = elf_strptr(elf, elf64_getshdr(table)->sh_link, symbol.st_name);
    if (name == nullptr || !is_compiler_variable(name))
      return false;
    has_local_symbols |= ELF64_ST_BIND(symbol.st_info) == STB_LOCAL;
  }
  return has_local_symbols;
}

/* Section sizes cannot decide this: a small variable fits in the padding after the compiler's. */
static bool detect_mutable_state(Elf* elf)
{
  bool has_variable_section = false;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;)
    has_variable_section |= is_variable_section(elf, elf64_getshdr(section));
  return has_variable_section && !has_only_compiler_variables(elf);
}

static void unmap_file(gpointer mapping)
{
  munmap(((struct iovec*)mapping)->iov_base, ((struct iovec*)mapping)->iov_len);
  g_free(mapping);
}

/* Returns a private mapping of the file at `path`, or nullptr. It is created inaccessible: Valgrind takes a readable
 * one for a segment of the library, and aborts if the loader later maps that library at the same addresses. */
static GBytes* map_file(const char* path)
{
  int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0)
    return nullptr;
  struct stat status;
  size_t size = fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;
  /* NOLINTNEXTLINE(clang-analyzer-unix.StdCLibraryFunctions): mmap returns MAP_FAILED if `size` is 0 */
  struct iovec mapping = {mmap(nullptr, size, PROT_NONE, MAP_PRIVATE, descriptor, 0), size};
  close(descriptor);
  if (mapping.iov_base == MAP_FAILED)
    return nullptr;
  g_autoptr(GBytes) content =
      g_bytes_new_with_free_func(mapping.iov_base, size, unmap_file, g_memdup2(&mapping, sizeof mapping));
  return mprotect(mapping.iov_base, size, PROT_READ | PROT_WRITE) == 0 ? g_steal_pointer(&content) : nullptr;
}

struct elf_file* elf_file_read(const char* path)
{
  struct elf_file file = {.content = map_file(path)};
  if (file.content == nullptr)
    return nullptr;
  elf_version(EV_CURRENT);
  Elf* elf = elf_memory((char*)g_bytes_get_data(file.content, nullptr), g_bytes_get_size(file.content));
  if (!measure_segments(&file, elf) || !read_section_headers(&file, elf)) {
    elf_end(elf);
    elf_file_release_content(&file);
    return nullptr;
  }
  file.needed = g_ptr_array_new_with_free_func(g_free);
  file.imports = g_ptr_array_new_with_free_func(g_free);
  file.exports = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
  file.unique_variables = g_ptr_array_new_with_free_func(g_free);
  file.weak_variables = g_ptr_array_new_with_free_func(g_free);
  file.global_variables = g_ptr_array_new_with_free_func(g_free);
  read_dynamic_entries(&file, elf);
  read_symbols(&file, elf);
  file.has_mutable_state = detect_mutable_state(elf);
  elf_end(elf);
  return g_memdup2(&file, sizeof file);
}

void elf_file_destroy(struct elf_file* file)
{
  if (file == nullptr)
    return;
  elf_file_release_content(file);
  g_ptr_array_unref(file->needed);
  g_ptr_array_unref(file->imports);
  g_hash_table_unref(file->exports);
  g_ptr_array_unref(file->unique_variables);
  g_ptr_array_unref(file->weak_variables);
  g_ptr_array_unref(file->global_variables);
  g_free(file);
}

void elf_file_snapshot_content(struct elf_file* file)
{
  g_autoptr(GBytes) mapped = file->content;
  file->content = g_bytes_new(g_bytes_get_data(mapped, nullptr), g_bytes_get_size(mapped));
}

void elf_file_release_content(struct elf_file* file)
{
  g_bytes_unref(file->content);
  file->content = nullptr;
}

bool elf_file_has_import(const struct elf_file* file, const char* prefix)
{
  for (guint i = 0; i < file->imports->len; i++) {
    if (g_str_has_prefix(file->imports->pdata[i], prefix))
      return true;
  }
  return false;
}

char* elf_file_expand_origin(const char* text, const char* directory)
{
  if (strchr(text, '$') == nullptr)
    return g_strdup(text);
  g_autoptr(GRegex) origin = g_regex_new("\\$ORIGIN\\b|\\$\\{ORIGIN\\}", G_REGEX_RAW, 0, nullptr);
  return g_regex_replace_literal(origin, text, -1, 0, directory, 0, nullptr);
}
