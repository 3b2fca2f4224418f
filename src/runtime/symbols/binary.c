#include "runtime/symbols/binary.h"

#include "common/processor/processor.h"
#include "common/sorted_array.h"
#include "runtime/stacktrace/auxiliary_stack.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static GPtrArray* binaries; /* by object index; nullptr for an object whose file has not been opened */

int binary_compare_addresses(gconstpointer first, gconstpointer second)
{
  return COMPARE(*(const Dwarf_Addr*)first, *(const Dwarf_Addr*)second);
}

guint binary_count_addresses_up_to(GArray* sorted, Dwarf_Addr max_address)
{
  return sorted_array_find_upper_bound(sorted, &max_address, binary_compare_addresses);
}

/* The standard search finally queries the debuginfod servers, but a report must not wait for the network. */
static int find_debug_file(Dwfl_Module* module, void** data, const char* name, Dwarf_Addr base, const char* path,
                           const char* debug_link, GElf_Word checksum, char** found_path)
{
  if (debug_link == nullptr)
    return dwfl_build_id_find_debuginfo(module, data, name, base, path, debug_link, checksum, found_path);
  g_autofree char* servers = g_strdup(g_getenv("DEBUGINFOD_URLS"));
  g_unsetenv("DEBUGINFOD_URLS");
  int descriptor = dwfl_standard_find_debuginfo(module, data, name, base, path, debug_link, checksum, found_path);
  if (servers != nullptr)
    g_setenv("DEBUGINFOD_URLS", servers, TRUE);
  return descriptor;
}

static const Elf64_Shdr* find_section(Elf* elf, const char* name)
{
  size_t names_index = 0;
  elf_getshdrstrndx(elf, &names_index);
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
    const Elf64_Shdr* header = elf64_getshdr(section);
    if (header != nullptr && g_strcmp0(elf_strptr(elf, names_index, header->sh_name), name) == 0)
      return header;
  }
  return nullptr;
}

/* Aliases and nested symbols describe one object. */
static void merge_overlapping_symbols(GArray* statics)
{
  struct symbol* symbols = (void*)statics->data;
  guint merged_count = 0;
  for (guint i = 0; i < statics->len; i++) {
    if (merged_count != 0 && symbols[i].start < symbols[merged_count - 1].end)
      symbols[merged_count - 1].end = MAX(symbols[merged_count - 1].end, symbols[i].end);
    else
      symbols[merged_count++] = symbols[i];
  }
  g_array_set_size(statics, merged_count);
}

static void read_symbols(struct binary* binary, Dwfl_Module* module)
{
  int count = dwfl_module_getsymtab(module);
  for (int i = 0; i < count; i++) {
    GElf_Sym entry;
    struct symbol symbol = {};
    symbol.name = dwfl_module_getsym_info(module, i, &entry, &symbol.start, nullptr, nullptr, nullptr);
    if (symbol.name == nullptr || entry.st_shndx == SHN_UNDEF)
      continue;
    symbol.end = symbol.start + entry.st_size;
    if (GELF_ST_TYPE(entry.st_info) == STT_FUNC)
      g_array_append_val(binary->functions, symbol);
    else if (GELF_ST_TYPE(entry.st_info) == STT_OBJECT && entry.st_size != 0)
      g_array_append_val(binary->statics, symbol);
  }
  g_array_sort(binary->functions, binary_compare_addresses);
  g_array_sort(binary->statics, binary_compare_addresses);
  merge_overlapping_symbols(binary->statics);
}

static void read_file(struct binary* binary, int descriptor)
{
  static const Dwfl_Callbacks callbacks = {.find_elf = dwfl_build_id_find_elf, .find_debuginfo = find_debug_file};
  const struct object* object = binary->object;
  binary->session = dwfl_begin(&callbacks);
  Dwfl_Module* module = dwfl_report_elf(binary->session, object->name, object->path, descriptor, 0, true);
  dwfl_report_end(binary->session, nullptr, nullptr);
  Dwarf_Addr bias = 0;
  binary->elf = dwfl_module_getelf(module, &bias);
  if (binary->elf == nullptr)
    return;
  read_symbols(binary, module);
  binary->dwarf = dwfl_module_getdwarf(module, &binary->dwarf_bias);
  binary->is_corrupt = binary->dwarf == nullptr && find_section(binary->elf, ".debug_info") != nullptr;
  const Elf64_Shdr* constants = find_section(binary->elf, ".rodata");
  if (constants != nullptr)
    binary->constants = (struct symbol){constants->sh_addr, constants->sh_addr + constants->sh_size};
}

/* Descriptors may be scarce, and libelf has mapped the file. Whether libdwfl has already closed `descriptor` depends on
 * its version. */
static void close_descriptor(struct binary* binary, int descriptor, const struct stat* file)
{
  struct stat status;
  if (fstat(descriptor, &status) == 0 && status.st_dev == file->st_dev && status.st_ino == file->st_ino &&
      (binary->elf == nullptr || elf_cntl(binary->elf, ELF_C_FDREAD) == 0)) {
    close(descriptor);
    binary->closed_descriptor = descriptor;
  }
}

static void open_file(struct binary* binary)
{
  struct stat file;
  int descriptor = objects_open_file(binary->object);
  if (descriptor < 0 || fstat(descriptor, &file) != 0) {
    binary->lacks_descriptor = errno == EMFILE || errno == ENFILE;
    return;
  }
  read_file(binary, descriptor);
  close_descriptor(binary, descriptor, &file);
}

/* dwfl_end may close `closed_descriptor` a second time, so a file that has reused the number is restored. */
static void end_session(const struct binary* binary)
{
  int flags = fcntl(binary->closed_descriptor, F_GETFD);
  int duplicate = flags < 0 ? -1 : dup(binary->closed_descriptor);
  dwfl_end(binary->session);
  if (duplicate >= 0) {
    dup3(duplicate, binary->closed_descriptor, (flags & FD_CLOEXEC) != 0 ? O_CLOEXEC : 0);
    close(duplicate);
  }
}

static void free_binary(gpointer pointer)
{
  struct binary* binary = pointer;
  if (binary == nullptr)
    return;
  for (size_t i = 0; i < G_N_ELEMENTS(binary->static_entries); i++)
    g_clear_pointer(&binary->static_entries[i], g_array_unref);
  g_clear_pointer(&binary->unit_ranges, g_array_unref);
  g_clear_pointer(&binary->units, g_ptr_array_unref);
  g_clear_pointer(&binary->functions_by_name, g_hash_table_unref);
  g_array_unref(binary->statics);
  g_array_unref(binary->functions);
  end_session(binary);
  g_free(binary);
}

void binary_init_registry(void)
{
  binaries = g_ptr_array_new_with_free_func(free_binary);
}

void binary_destroy_registry(void)
{
  g_clear_pointer(&binaries, g_ptr_array_unref);
}

struct binary* binary_get(const struct object* object)
{
  if (binaries->len <= object->number)
    g_ptr_array_set_size(binaries, (gint)object->number + 1);
  if (g_ptr_array_index(binaries, object->number) == nullptr) {
    struct binary* binary = g_new(struct binary, 1);
    *binary = (struct binary){.object = object,
                              .closed_descriptor = -1,
                              .functions = g_array_new(FALSE, FALSE, sizeof(struct symbol)),
                              .statics = g_array_new(FALSE, FALSE, sizeof(struct symbol))};
    g_ptr_array_index(binaries, object->number) = binary;
    open_file(binary);
  }
  return g_ptr_array_index(binaries, object->number);
}

static void open_binary(void* object)
{
  binary_get(object);
}

struct binary* binary_get_from_any_stack(const struct object* object)
{
  if (binaries->len <= object->number || binaries->pdata[object->number] == nullptr)
    auxiliary_stack_run_guarded_callback(open_binary, (void*)object);
  return binary_get(object);
}

static const struct symbol* find_symbol(GArray* symbols, Dwarf_Addr address)
{
  guint count = binary_count_addresses_up_to(symbols, address);
  const struct symbol* symbol = count == 0 ? nullptr : &g_array_index(symbols, struct symbol, count - 1);
  return symbol != nullptr && address < symbol->end ? symbol : nullptr;
}

const struct symbol* binary_find_function(const struct binary* binary, Dwarf_Addr address)
{
  return find_symbol(binary->functions, address);
}

const struct symbol* binary_find_static(const struct binary* binary, Dwarf_Addr address)
{
  return find_symbol(binary->statics, address);
}

struct symbol binary_get_unnamed_constants(const struct binary* binary, Dwarf_Addr address)
{
  struct symbol range = binary->constants;
  guint count = binary_count_addresses_up_to(binary->statics, address);
  if (count > 0)
    range.start = MAX(range.start, g_array_index(binary->statics, struct symbol, count - 1).end);
  if (count < binary->statics->len)
    range.end = MIN(range.end, g_array_index(binary->statics, struct symbol, count).start);
  return range.start <= address && address < range.end ? range : (struct symbol){};
}

const struct symbol* binary_find_function_by_name(struct binary* binary, const char* name)
{
  if (binary->functions_by_name == nullptr) {
    binary->functions_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < binary->functions->len; i++) {
      struct symbol* symbol = &g_array_index(binary->functions, struct symbol, i);
      /* Static functions with the same name in several files are ambiguous. */
      bool is_ambiguous = g_hash_table_contains(binary->functions_by_name, symbol->name);
      g_hash_table_insert(binary->functions_by_name, (char*)symbol->name, is_ambiguous ? nullptr : symbol);
    }
  }
  return g_hash_table_lookup(binary->functions_by_name, name);
}

static const unsigned char* read_code(const void* object, Dwarf_Addr address, size_t length)
{
  const struct binary* binary = object;
  const Elf64_Ehdr* header = (const void*)elf_rawfile(binary->elf, nullptr);
  const Elf64_Phdr* segments = image_get_segments(header);
  for (const Elf64_Phdr* segment = segments; segment < segments + header->e_phnum; segment++) {
    if (segment->p_type == PT_LOAD && address >= segment->p_vaddr &&
        address - segment->p_vaddr + length <= segment->p_filesz)
      return (const unsigned char*)header + segment->p_offset + (address - segment->p_vaddr);
  }
  return nullptr;
}

static const char* find_got_symbol(const struct binary* binary, Dwarf_Addr got_slot)
{
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(binary->elf, section)) != nullptr;) {
    const Elf64_Shdr* header = elf64_getshdr(section);
    Elf_Data* data = header != nullptr && header->sh_type == SHT_RELA ? elf_getdata(section, nullptr) : nullptr;
    for (size_t i = 0; data != nullptr && i < data->d_size / sizeof(Elf64_Rela); i++) {
      const Elf64_Rela* relocation = (const Elf64_Rela*)data->d_buf + i;
      if (relocation->r_offset != got_slot || ELF64_R_SYM(relocation->r_info) == 0)
        continue;
      Elf_Scn* table = elf_getscn(binary->elf, header->sh_link);
      GElf_Sym entry;
      if (gelf_getsym(elf_getdata(table, nullptr), (int)ELF64_R_SYM(relocation->r_info), &entry) != nullptr)
        return elf_strptr(binary->elf, elf64_getshdr(table)->sh_link, entry.st_name);
    }
  }
  return nullptr;
}

const char* binary_find_callee(const struct binary* binary, Dwarf_Addr return_address)
{
  if (binary->elf == nullptr)
    return nullptr;
  struct call_target target = processor_decode_call_target((struct code_reader){read_code, binary}, return_address);
  const struct symbol* symbol = binary_find_function(binary, target.address);
  if (symbol != nullptr && symbol->start == target.address)
    return symbol->name;
  return target.got_slot == 0 ? nullptr : find_got_symbol(binary, target.got_slot);
}

bool binary_is_in_plt(const struct binary* binary, Dwarf_Addr address)
{
  size_t names_index = 0;
  if (binary->elf == nullptr || elf_getshdrstrndx(binary->elf, &names_index) != 0)
    return false;
  GElf_Shdr header;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(binary->elf, section)) != nullptr;) {
    if (gelf_getshdr(section, &header) == nullptr || address - header.sh_addr >= header.sh_size)
      continue;
    const char* name = elf_strptr(binary->elf, names_index, header.sh_name);
    if (name != nullptr && g_str_has_prefix(name, ".plt"))
      return true;
  }
  return false;
}

void binary_append_warnings(GPtrArray* warnings)
{
  for (guint i = 0; i < binaries->len; i++) {
    const struct binary* binary = g_ptr_array_index(binaries, i);
    if (binary == nullptr || !binary->is_in_trace)
      continue;
    if (binary->is_corrupt)
      g_ptr_array_add(warnings, g_strdup_printf("The debug information of %s is damaged, so some frames have no line.",
                                                binary->object->name));
    else if (binary->lacks_descriptor)
      g_ptr_array_add(warnings, g_strdup_printf("No file descriptor was left to read %s, so its frames have no names.",
                                                binary->object->name));
    else if (binary->elf == nullptr)
      g_ptr_array_add(warnings,
                      g_strdup_printf("%s was deleted or rebuilt during the run, so its frames have no names.",
                                      binary->object->name));
  }
}
