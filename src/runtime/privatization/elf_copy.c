/* Strings cannot be overwritten in place: the new one may be longer, and the linker merges common suffixes. The copy
 * gets an additional last segment with a new dynamic section, string table and, if needed, hash table. */
#include "runtime/privatization/elf_copy.h"

#include <errno.h>
#include <fcntl.h>
#include <libelf.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct elf_builder {
  const struct elf_file* original;
  const struct elf_changes* changes;
  char* bytes;
  size_t size;
  GString* strings;
  GArray* entries;    /* of the dynamic section */
  GArray* hash_table; /* empty if the original's is still valid */
};

static const char* get_original_string(const struct elf_builder* builder, size_t index)
{
  const Elf64_Shdr* table = &builder->original->strings;
  return index < table->sh_size ? builder->bytes + table->sh_offset + index : "";
}

static Elf64_Word add_string(struct elf_builder* builder, const char* text)
{
  size_t index = builder->strings->len;
  g_string_append_len(builder->strings, text, (gssize)strlen(text) + 1);
  return (Elf64_Word)index;
}

static Elf64_Word add_expanded_string(struct elf_builder* builder, size_t index)
{
  g_autofree char* expanded = elf_file_expand_origin(get_original_string(builder, index), builder->changes->origin);
  return add_string(builder, expanded);
}

static Elf64_Word add_library_name(struct elf_builder* builder, size_t index)
{
  const char* replacement = g_hash_table_lookup(builder->changes->replacements, get_original_string(builder, index));
  return replacement != nullptr ? add_string(builder, replacement) : add_expanded_string(builder, index);
}

static void rename_needed_versions(struct elf_builder* builder)
{
  const Elf64_Shdr* table = &builder->original->needed_versions;
  for (size_t offset = 0; offset + sizeof(Elf64_Verneed) <= table->sh_size;) {
    Elf64_Verneed* library = (Elf64_Verneed*)(builder->bytes + table->sh_offset + offset);
    library->vn_file = add_library_name(builder, library->vn_file);
    if (library->vn_next == 0)
      break;
    offset += library->vn_next;
  }
}

static void remove_definitions(const struct elf_builder* builder, Elf64_Sym* symbols, size_t symbol_count)
{
  for (size_t i = 0; g_hash_table_size(builder->changes->undefined) != 0 && i < symbol_count; i++) {
    if (g_hash_table_contains(builder->changes->undefined, get_original_string(builder, symbols[i].st_name)))
      symbols[i] = (Elf64_Sym){.st_name = symbols[i].st_name, .st_info = symbols[i].st_info};
  }
}

/* Returns whether any symbol was renamed. */
static bool rename_symbols(struct elf_builder* builder, Elf64_Sym* symbols, size_t symbol_count)
{
  size_t old_length = builder->strings->len;
  for (size_t i = 0; *builder->changes->suffix != '\0' && i < symbol_count; i++) {
    const char* name = get_original_string(builder, symbols[i].st_name);
    if (g_hash_table_contains(builder->changes->renamed, name)) {
      g_autofree char* renamed = g_strconcat(name, builder->changes->suffix, nullptr);
      symbols[i].st_name = add_string(builder, renamed);
    }
  }
  return builder->strings->len != old_length;
}

/* Builds a DT_HASH table. A DT_GNU_HASH table would require the symbols to be reordered. */
static void build_hash_table(struct elf_builder* builder, const Elf64_Sym* symbols, size_t symbol_count)
{
  constexpr size_t header_length = 2;
  size_t bucket_count = 2 * symbol_count + 1;
  g_array_set_size(builder->hash_table, (guint)(header_length + bucket_count + symbol_count));
  Elf64_Word* header = &g_array_index(builder->hash_table, Elf64_Word, 0);
  Elf64_Word* buckets = header + header_length;
  Elf64_Word* chain = buckets + bucket_count;
  header[0] = (Elf64_Word)bucket_count;
  header[1] = (Elf64_Word)symbol_count;
  for (Elf64_Word i = 1; i < symbol_count; i++) {
    if (symbols[i].st_shndx == SHN_UNDEF || symbols[i].st_name >= builder->strings->len)
      continue;
    Elf64_Word* bucket = &buckets[elf_hash(builder->strings->str + symbols[i].st_name) % bucket_count];
    chain[i] = *bucket;
    *bucket = i;
  }
}

static void append_entry(struct elf_builder* builder, Elf64_Sxword tag, Elf64_Xword value)
{
  g_array_append_vals(builder->entries, &(Elf64_Dyn){tag, {value}}, 1);
}

/* Copies the dynamic entries, except those that append_tables replaces. */
static void copy_entries(struct elf_builder* builder, const char* path)
{
  const Elf64_Shdr* table = &builder->original->dynamic;
  const Elf64_Dyn* entries = (const Elf64_Dyn*)(builder->bytes + table->sh_offset);
  for (size_t i = 0; i < table->sh_size / sizeof *entries && entries[i].d_tag != DT_NULL; i++) {
    Elf64_Sxword tag = entries[i].d_tag;
    Elf64_Xword value = entries[i].d_un.d_val;
    if (tag == DT_NEEDED)
      value = add_library_name(builder, value);
    else if (tag == DT_RPATH || tag == DT_RUNPATH)
      value = add_expanded_string(builder, value);
    else if (tag == DT_SONAME)
      value = add_string(builder, path);
    bool is_stale_hash_table = (tag == DT_HASH || tag == DT_GNU_HASH) && builder->hash_table->len != 0;
    if (tag != DT_STRTAB && tag != DT_STRSZ && !is_stale_hash_table)
      append_entry(builder, tag, value);
  }
  for (guint i = 0; i < builder->changes->added_dependencies->len; i++)
    append_entry(builder, DT_NEEDED, add_string(builder, builder->changes->added_dependencies->pdata[i]));
}

static size_t round_up(size_t value, size_t unit)
{
  return (value + unit - 1) / unit * unit;
}

static Elf64_Phdr* find_segment(const struct elf_builder* builder, Elf64_Word type)
{
  const Elf64_Ehdr* header = (const Elf64_Ehdr*)builder->bytes;
  Elf64_Phdr* segments = (Elf64_Phdr*)(builder->bytes + header->e_phoff);
  for (Elf64_Phdr* segment = segments; segment < segments + header->e_phnum; segment++) {
    if (segment->p_type == type)
      return segment;
  }
  return nullptr;
}

/* Returns an empty read-only segment after the end of the file and of the image. */
static Elf64_Phdr locate_new_segment(const struct elf_builder* builder, bool is_offset_equal_to_address)
{
  const Elf64_Ehdr* header = (const Elf64_Ehdr*)builder->bytes;
  const Elf64_Phdr* segments = (const Elf64_Phdr*)(builder->bytes + header->e_phoff);
  size_t page = (size_t)getpagesize();
  Elf64_Phdr added = {.p_type = PT_LOAD, .p_flags = PF_R, .p_offset = round_up(builder->size, page), .p_align = page};
  for (const Elf64_Phdr* segment = segments; segment < segments + header->e_phnum; segment++) {
    if (segment->p_type == PT_LOAD)
      added.p_vaddr = MAX(added.p_vaddr, round_up(segment->p_vaddr + segment->p_memsz, page));
  }
  if (is_offset_equal_to_address)
    added.p_offset = added.p_vaddr = MAX(added.p_offset, added.p_vaddr);
  added.p_paddr = added.p_vaddr;
  return added;
}

/* Appends a table to `content`, which holds the bytes of `segment`. Returns the table's range, as a segment. */
static Elf64_Phdr append_table(GString* content, const Elf64_Phdr* segment, const void* table, size_t size)
{
  while (content->len % alignof(Elf64_Phdr) != 0)
    g_string_append_c(content, '\0');
  Elf64_Addr address = segment->p_vaddr + content->len;
  Elf64_Phdr range = {
      PT_NULL, PF_R, segment->p_offset + content->len, address, address, size, size, alignof(Elf64_Phdr)};
  g_string_append_len(content, table, (gssize)size);
  return range;
}

static void update_section_headers(struct elf_builder* builder, const Elf64_Phdr* strings, const Elf64_Phdr* dynamic)
{
  Elf64_Ehdr* header = (Elf64_Ehdr*)builder->bytes;
  if (builder->changes->only_loaded_part)
    header->e_shoff = header->e_shnum = header->e_shstrndx = 0;
  for (size_t i = 0; i < header->e_shnum; i++) {
    Elf64_Shdr* section = (Elf64_Shdr*)(builder->bytes + header->e_shoff) + i;
    if (section->sh_type != SHT_DYNAMIC && i != builder->original->dynamic.sh_link)
      continue;
    const Elf64_Phdr* range = section->sh_type == SHT_DYNAMIC ? dynamic : strings;
    section->sh_addr = range->p_vaddr;
    section->sh_offset = range->p_offset;
    section->sh_size = range->p_filesz;
  }
}

static void append_tables(struct elf_builder* builder, GString* content, const Elf64_Phdr* segment)
{
  Elf64_Phdr strings = append_table(content, segment, builder->strings->str, builder->strings->len);
  append_entry(builder, DT_STRTAB, strings.p_vaddr);
  append_entry(builder, DT_STRSZ, strings.p_filesz);
  size_t hash_size = builder->hash_table->len * sizeof(Elf64_Word);
  if (hash_size != 0)
    append_entry(builder, DT_HASH, append_table(content, segment, builder->hash_table->data, hash_size).p_vaddr);
  append_entry(builder, DT_NULL, 0);
  Elf64_Phdr dynamic =
      append_table(content, segment, builder->entries->data, builder->entries->len * sizeof(Elf64_Dyn));
  dynamic.p_type = PT_DYNAMIC;
  Elf64_Phdr* old_dynamic = find_segment(builder, PT_DYNAMIC);
  if (old_dynamic != nullptr)
    *old_dynamic = dynamic;
  update_section_headers(builder, &strings, &dynamic);
}

/* Fills `content` with the new segment, and returns its file offset. Its program header replaces PT_GNU_RELRO, which
 * also saves a mapping; PT_NOTE is kept, since the build id identifies the copies as one object. Without PT_GNU_RELRO,
 * an extended program header table ends the segment. The segment's address must then equal its offset, since
 * image_get_segments adds e_phoff to the load address. */
static size_t add_segment(struct elf_builder* builder, GString* content)
{
  Elf64_Ehdr* header = (Elf64_Ehdr*)builder->bytes;
  Elf64_Phdr* segments = (Elf64_Phdr*)(builder->bytes + header->e_phoff);
  Elf64_Phdr* end = segments + header->e_phnum;
  Elf64_Phdr* relro = find_segment(builder, PT_GNU_RELRO);
  Elf64_Phdr added = locate_new_segment(builder, relro == nullptr);
  append_tables(builder, content, &added);
  if (relro != nullptr) {
    added.p_filesz = added.p_memsz = content->len;
    memmove(relro, relro + 1, (size_t)(end - relro - 1) * sizeof *relro);
    end[-1] = added;
    return added.p_offset;
  }
  Elf64_Phdr* header_segment = find_segment(builder, PT_PHDR);
  if (header_segment != nullptr)
    header_segment->p_type = PT_NULL;
  header->e_phoff = append_table(content, &added, segments, header->e_phnum++ * sizeof added).p_offset;
  added.p_filesz = added.p_memsz = content->len + sizeof added;
  append_table(content, &added, &added, sizeof added);
  return added.p_offset;
}

static bool write_at_offset(int descriptor, size_t offset, const char* bytes, size_t size)
{
  for (size_t written_total = 0; written_total < size;) {
    ssize_t written = pwrite(descriptor, bytes + written_total, size - written_total, (off_t)(offset + written_total));
    if (written < 0 && errno != EINTR)
      return false;
    written_total += (size_t)MAX(written, 0);
  }
  return true;
}

bool elf_copy_write(const struct elf_file* original, const struct elf_changes* changes, const char* path)
{
  size_t size = changes->only_loaded_part ? original->loaded_size : g_bytes_get_size(original->content);
  g_autofree char* bytes = g_memdup2(g_bytes_get_data(original->content, nullptr), size);
  g_autoptr(GString) strings = g_string_new_len(bytes + original->strings.sh_offset, (gssize)original->strings.sh_size);
  g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Elf64_Dyn));
  g_autoptr(GArray) hash_table = g_array_new(FALSE, TRUE, sizeof(Elf64_Word));
  struct elf_builder builder = {original, changes, bytes, size, strings, entries, hash_table};
  Elf64_Sym* symbols = (Elf64_Sym*)(bytes + original->symbols.sh_offset);
  size_t symbol_count = original->symbols.sh_size / sizeof *symbols;
  remove_definitions(&builder, symbols, symbol_count);
  if (rename_symbols(&builder, symbols, symbol_count))
    build_hash_table(&builder, symbols, symbol_count);
  copy_entries(&builder, path);
  rename_needed_versions(&builder);
  g_autoptr(GString) segment = g_string_new(nullptr);
  size_t segment_offset = add_segment(&builder, segment);

  unlink(path);
  int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRWXU);
  if (descriptor < 0)
    return false;
  bool written = write_at_offset(descriptor, 0, bytes, size) &&
                 write_at_offset(descriptor, segment_offset, segment->str, segment->len);
  return close(descriptor) == 0 && written;
}
