#include "runtime/loader/rebind.h"

#include "runtime/simgrid/log.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct patch {
  const struct image* image;
  const struct hook* hooks;
  size_t hook_count;
  bool is_forced;
  bool is_writable;
  bool has_failed;
  size_t write_count;
};

static uint32_t compute_gnu_hash(const char* name)
{
  uint32_t hash = 5381;
  for (; *name != '\0'; name++)
    hash = hash * 33 + (unsigned char)*name;
  return hash;
}

/* Returns the exported function or variable `name` that follows `previous`, or nullptr. There is one for each symbol
 * version. */
static Elf64_Sym* find_next_export(const struct image* image, const char* name, Elf64_Sym* previous)
{
  const uint32_t* header = image_get_dynamic_table(image, DT_GNU_HASH);
  if (header == nullptr || header[0] == 0)
    return nullptr;
  const uint32_t* buckets = header + 4 + (size_t)header[2] * 2;
  const uint32_t* chain = buckets + header[0] - header[1];
  Elf64_Sym* symbols = image_get_dynamic_table(image, DT_SYMTAB);
  const char* strings = image_get_dynamic_table(image, DT_STRTAB);
  uint32_t hash = compute_gnu_hash(name);
  for (uint32_t index = buckets[hash % header[0]]; index != 0; index = (chain[index] & 1) != 0 ? 0 : index + 1) {
    Elf64_Sym* symbol = &symbols[index];
    if ((chain[index] | 1) == (hash | 1) && (previous == nullptr || symbol > previous) &&
        symbol->st_shndx != SHN_UNDEF &&
        (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC || ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT) &&
        strcmp(strings + symbol->st_name, name) == 0)
      return symbol;
  }
  return nullptr;
}

/* Returns the default version of the exported function or variable `name`, or nullptr. */
static const Elf64_Sym* find_default_export(const struct image* image, const char* name)
{
  enum { HIDDEN_VERSION = 0x8000 };
  const Elf64_Half* versions = image_get_dynamic_table(image, DT_VERSYM);
  const Elf64_Sym* symbols = image_get_dynamic_table(image, DT_SYMTAB);
  Elf64_Sym* symbol = find_next_export(image, name, nullptr);
  while (symbol != nullptr && versions != nullptr && (versions[symbol - symbols] & HIDDEN_VERSION) != 0)
    symbol = find_next_export(image, name, symbol);
  return symbol;
}

static function get_symbol_address(const struct image* image, const Elf64_Sym* symbol)
{
  return (function)(image->map->l_addr + symbol->st_value);
}

/* Sets the read-only pages of the symbol table and the GOT to their original protection plus `added_access`. */
static bool set_table_protection(const struct image* image, int added_access)
{
  const Elf64_Phdr* segments = image_get_segments(image->header);
  uintptr_t symbols = (uintptr_t)image_get_dynamic_table(image, DT_SYMTAB);
  uintptr_t page_mask = ~((uintptr_t)getpagesize() - 1);
  bool succeeded = true;
  for (const Elf64_Phdr* segment = segments; segment < segments + image->header->e_phnum; segment++) {
    uintptr_t start = image->map->l_addr + segment->p_vaddr;
    uintptr_t end = start + segment->p_memsz;
    int access = PROT_READ | ((segment->p_flags & PF_X) != 0 ? PROT_EXEC : 0) | added_access;
    /* NOLINTBEGIN(clang-analyzer-security.MmapWriteExec): the symbol table may share a segment with running code */
    if (segment->p_type == PT_GNU_RELRO && (end & page_mask) > start) /* else it fills no page, and is writable */
      succeeded &= mprotect((void*)(start & page_mask), (end & page_mask) - (start & page_mask), access) == 0;
    else if (segment->p_type == PT_LOAD && (segment->p_flags & PF_W) == 0 && symbols >= start && symbols < end)
      succeeded &= mprotect((void*)(start & page_mask), end - (start & page_mask), access) == 0;
    /* NOLINTEND(clang-analyzer-security.MmapWriteExec) */
  }
  return succeeded;
}

static void write_machine_word(struct patch* patch, uintptr_t* location, uintptr_t value)
{
  if (*location == value || patch->has_failed)
    return;
  if (!patch->is_writable)
    patch->has_failed = !set_table_protection(patch->image, PROT_WRITE);
  patch->is_writable = true;
  if (patch->has_failed)
    return;
  *location = value;
  patch->write_count++;
}

static int compare_hooks(const void* left, const void* right)
{
  return strcmp(((const struct hook*)left)->symbol, ((const struct hook*)right)->symbol);
}

static void rebind_slot(struct patch* patch, enum object_role role, const struct hook* hook, uintptr_t* slot,
                        bool is_unbound)
{
  function replacement = hook->replacements[patch->is_forced ? OBJECT_APPLICATION : role];
  if (hook->exempt_library_prefix != nullptr &&
      g_str_has_prefix(image_get_name(patch->image), hook->exempt_library_prefix))
    replacement = nullptr;
  bool export_changes = hook->replacements[OBJECT_APPLICATION] != nullptr;
  if (*hook->original == nullptr || (replacement == nullptr && !export_changes))
    return;
  /* A slot that is bound to another definition, such as the program's profiling layer, is not changed. Nor is an
   * unbound slot of the application, which the loader resolves. An unbound slot of any other object must be bound now,
   * since the loader would resolve it to the application's replacement. */
  if (patch->is_forced || *slot == (uintptr_t)*hook->original || (is_unbound && role != OBJECT_APPLICATION))
    write_machine_word(patch, slot, (uintptr_t)(replacement != nullptr ? replacement : *hook->original));
}

/* Most relocations of a large library refer to its own symbols, which end the symbol table. Those are relevant only if
 * the library defines a hooked function. */
static uint32_t count_relevant_symbols(const struct patch* patch, enum object_role role)
{
  const uint32_t* hash_header = image_get_dynamic_table(patch->image, DT_GNU_HASH);
  bool needs_all = hash_header == nullptr || role != OBJECT_RUNTIME || patch->is_forced;
  for (const struct hook* hook = patch->hooks; !needs_all && hook < patch->hooks + patch->hook_count; hook++)
    needs_all = image_contains_address(patch->image, (uintptr_t)*hook->original);
  /* In an executable, that part also has the imports whose address is taken. */
  return needs_all || patch->image->map == _r_debug.r_map ? UINT32_MAX : hash_header[1];
}

static void rebind_slots(struct patch* patch, int64_t table_tag, int64_t size_tag, size_t first_index)
{
  const struct image* image = patch->image;
  const Elf64_Rela* relocations = image_get_dynamic_table(image, table_tag);
  const Elf64_Sym* symbols = image_get_dynamic_table(image, DT_SYMTAB);
  const char* strings = image_get_dynamic_table(image, DT_STRTAB);
  enum object_role role = objects_get_role(image);
  uint32_t relevant_count = count_relevant_symbols(patch, role);
  for (size_t i = first_index, count = image_get_dynamic_value(image, size_tag) / sizeof *relocations; i < count; i++) {
    uint32_t type = ELF64_R_TYPE(relocations[i].r_info);
    const Elf64_Sym* symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
    bool is_function_pointer = type == RELOCATION_POINTER && (role == OBJECT_APPLICATION || patch->is_forced);
    if ((type != RELOCATION_CALL && type != RELOCATION_DATA && !is_function_pointer) ||
        symbol >= symbols + relevant_count)
      continue;
    struct hook key = {.symbol = strings + symbol->st_name};
    if (key.symbol[0] == '_' && key.symbol[1] == 'Z' && key.symbol[2] != 'n' &&
        key.symbol[2] != 'd') /* C++ symbols other than new and delete */
      continue;
    const struct hook* hook = bsearch(&key, patch->hooks, patch->hook_count, sizeof key, compare_hooks);
    uintptr_t* slot = (uintptr_t*)(image->map->l_addr + relocations[i].r_offset);
    if (hook != nullptr)
      rebind_slot(patch, role, hook, slot,
                  type == RELOCATION_CALL && image_contains_address(image, *slot) &&
                      *slot != (uintptr_t)get_symbol_address(image, symbol));
  }
}

static void redirect_exports(struct patch* patch)
{
  const struct image* image = patch->image;
  for (const struct hook* hook = patch->hooks; hook < patch->hooks + patch->hook_count; hook++) {
    uintptr_t replacement = (uintptr_t)hook->replacements[OBJECT_APPLICATION];
    if (replacement == 0 || !image_contains_address(image, (uintptr_t)*hook->original))
      continue;
    for (Elf64_Sym* symbol = nullptr; (symbol = find_next_export(image, hook->symbol, symbol)) != nullptr;) {
      if (get_symbol_address(image, symbol) == *hook->original)
        write_machine_word(patch, &symbol->st_value, replacement - image->map->l_addr);
    }
  }
}

static bool patch_images(const struct hook* hooks, size_t hook_count, bool is_forced)
{
  for (struct image image = {}; image_get_next(&image);) {
    if (!is_forced && image_contains_address(&image, (uintptr_t)patch_images))
      continue;
    struct patch patch = {.image = &image, .hooks = hooks, .hook_count = hook_count, .is_forced = is_forced};
    rebind_slots(&patch, DT_RELA, DT_RELASZ, image_get_dynamic_value(&image, DT_RELACOUNT));
    rebind_slots(&patch, DT_JMPREL, DT_PLTRELSZ, 0);
    if (!is_forced)
      redirect_exports(&patch);
    if (patch.has_failed || (patch.is_writable && !set_table_protection(&image, 0)))
      return false;
    if (!is_forced && patch.write_count != 0) /* logging allocates */
      log_print_debug("rebound %zu slots and symbols in %s", patch.write_count, image_get_name(&image));
  }
  return true;
}

static void find_originals(const struct hook* hooks, size_t hook_count, enum object_role role)
{
  for (struct image image = {}; image_get_next(&image);) {
    bool is_vdso = strchr(image.map->l_name, '/') == nullptr;
    if (is_vdso || objects_get_role(&image) != role)
      continue;
    for (const struct hook* hook = hooks; hook < hooks + hook_count; hook++) {
      const Elf64_Sym* symbol = *hook->original == nullptr ? find_default_export(&image, hook->symbol) : nullptr;
      if (symbol != nullptr)
        *hook->original = get_symbol_address(&image, symbol);
    }
  }
}

/* Two hooks may replace one symbol for different roles, and bsearch may return either, so both get all replacements. */
static void merge_replacements(struct hook* sorted, size_t hook_count)
{
  for (struct hook* hook = sorted + 1; hook < sorted + hook_count; hook++) {
    for (size_t role = 0; role < G_N_ELEMENTS(hook->replacements) && compare_hooks(hook - 1, hook) == 0; role++) {
      if (hook->replacements[role] == nullptr)
        hook->replacements[role] = hook[-1].replacements[role];
      hook[-1].replacements[role] = hook->replacements[role];
    }
  }
}

bool rebind_install_hooks(GArray* hooks)
{
  g_array_sort(hooks, compare_hooks);
  merge_replacements((void*)hooks->data, hooks->len);
  find_originals((const void*)hooks->data, hooks->len, OBJECT_SIMGRID);
  find_originals((const void*)hooks->data, hooks->len, OBJECT_RUNTIME);
  return patch_images((const void*)hooks->data, hooks->len, false);
}

void rebind_force_hooks(const struct hook* hooks, size_t hook_count)
{
  patch_images(hooks, hook_count, true);
}

bool rebind_replace_pointer(const struct image* image, function* location, function replacement)
{
  if (!set_table_protection(image, PROT_WRITE))
    return false;
  *location = replacement;
  set_table_protection(image, 0);
  return true;
}
